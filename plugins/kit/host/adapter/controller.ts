// Calls the host's session controller: the service behind the page's own prompt, cancel and rename.

import { randomUUID } from 'node:crypto'
import { Failure } from '../../failure.ts'
import type { Seam } from '../../seams.ts'
import type { Context } from '../dsh.ts'
import { absent, useSeam } from '../health.ts'
import { whenBooted } from './other-plugins.ts'

type ProxyResult = { ok: true; value: unknown } | { ok: false; error: { code: string; message: string } }

declare module '../dsh.ts' {
  interface HostServices {
    apiProxy: {
      sessions: Partial<Record<string, (call: { rpcId: string; payload: object }) => Promise<{ result: ProxyResult }>>>
    }
    sessionController: Partial<Record<string, (request: unknown, signal: AbortSignal) => unknown>>
  }
}

/** Throws the host's own refusal, which has a `code`, or a `Failure` of `seam`. */
export function callController<Value>(ctx: Context, seam: Seam, method: string, request: object): Promise<Value> {
  return useSeam(seam, async () => {
    const controller = ctx.get('sessionController')
    if (controller?.[method]) return (await controller[method](request, new AbortController().signal)) as Value

    const proxy = ctx.get('apiProxy')?.sessions
    if (!proxy?.[method]) return absent(seam)
    const { result } = await proxy[method]({ rpcId: randomUUID(), payload: request })
    if (result.ok) return result.value as Value
    throw new Failure(result.error.code, result.error.message, 409)
  })
}

/** A page that was open through a restart asks before the controller has started. */
export async function whenControllerStarted(ctx: Context): Promise<void> {
  if (!ctx.get('sessionController') && !ctx.get('apiProxy')) await whenBooted(ctx)
}

// Calls the host's session controller: the service behind the page's own prompt, cancel and rename.

import { randomUUID } from 'node:crypto'
import { Failure } from '../../failure.ts'
import type { Context } from '../dsh.ts'

type ProxyResult = { ok: true; value: unknown } | { ok: false; error: { code: string; message: string } }

declare module '../dsh.ts' {
  interface HostServices {
    apiProxy: {
      sessions: Partial<Record<string, (call: { rpcId: string; payload: object }) => Promise<{ result: ProxyResult }>>>
    }
    sessionController: Partial<Record<string, (request: unknown, signal: AbortSignal) => unknown>>
  }
}

/** Throws the host's own error, which has a `code`, or a `Failure` if the host lacks the method. */
export async function callController<Value>(ctx: Context, method: string, request: object): Promise<Value> {
  const controller = ctx.get('sessionController')
  if (controller?.[method]) return (await controller[method](request, new AbortController().signal)) as Value

  const proxy = ctx.get('apiProxy')?.sessions
  if (!proxy?.[method]) throw new Failure('host-unsupported', `this DSH has no session controller with ${method}`, 501)
  const { result } = await proxy[method]({ rpcId: randomUUID(), payload: request })
  if (result.ok) return result.value as Value
  throw new Failure(result.error.code, result.error.message, 409)
}

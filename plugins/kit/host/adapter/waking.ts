// Brings a stored session's agent to life. No agent is live after a restart.

import { Failure, messageOf } from '../../failure.ts'
import type { Agent, Context } from '../dsh.ts'
import { useSeam } from '../health.ts'
import { findAgent } from './agents.ts'
import { callController, whenControllerStarted } from './controller.ts'

/** Goes through the controller, since a bare `agents.resume` loses the tools of the session's preset. */
export async function loadAgent(ctx: Context, sessionId: string): Promise<Agent> {
  const live = () => findAgent(ctx, sessionId)
  const cause = live() ? undefined : await load(ctx, sessionId).catch((error: unknown) => error)
  const agent = live()
  if (agent) return agent
  if (cause instanceof Failure && cause.code === 'host-unsupported') throw cause
  if (isNotFound(cause)) throw new Failure('unknown-session', `there is no session ${JSON.stringify(sessionId)}`, 404)
  throw new Failure('session-unavailable', `the session ${sessionId} does not open: ${messageOf(cause)}`, 409)
}

/** Hosts spell the code `session-not-found` or `session/not-found`. */
function isNotFound(cause: unknown): boolean {
  return /not-found$/.test((cause as { code?: string } | undefined)?.code ?? '')
}

/** Gives the host's complaint, if it has one. */
async function load(ctx: Context, sessionId: string): Promise<unknown> {
  await whenControllerStarted(ctx)
  const controller = ctx.get('sessionController')
  if (!controller?.resolveAgent) return void (await callController(ctx, 'session loading', 'models', { sessionId }))
  return useSeam('session loading', async () => {
    const resolved = await controller.resolveAgent?.(sessionId, new AbortController().signal)
    return (resolved as { error?: unknown }).error
  })
}

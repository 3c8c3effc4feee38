// Brings a stored session's agent to life. No agent is live after a restart.

import { Failure, messageOf } from '../../failure.ts'
import type { Agent, Context } from '../dsh.ts'
import { callController } from './controller.ts'
import { whenBooted } from './other-plugins.ts'

/** Goes through the controller, since a bare `agents.resume` loses the tools of the session's preset. */
export async function loadAgent(ctx: Context, sessionId: string): Promise<Agent> {
  const live = () => ctx.get('agents')?.get(sessionId)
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
  // A page that was open through a restart asks before the controller has started.
  if (!ctx.get('sessionController') && !ctx.get('apiProxy')) await whenBooted(ctx)
  const controller = ctx.get('sessionController')
  if (!controller?.resolveAgent) return void (await callController(ctx, 'models', { sessionId }))
  const resolved = await controller.resolveAgent(sessionId, new AbortController().signal)
  return (resolved as { error?: unknown }).error
}

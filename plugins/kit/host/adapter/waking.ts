// Brings a stored session's agent to life. No agent is live after a restart.

import { Failure, messageOf } from '../../failure.ts'
import type { Agent, Context } from '../dsh.ts'
import { callController } from './controller.ts'

/** Goes through the controller, since a bare `agents.resume` loses the tools of the session's preset. */
export async function loadAgent(ctx: Context, sessionId: string): Promise<Agent> {
  const live = () => ctx.get('agents')?.get(sessionId)
  const cause = live() ? undefined : await load(ctx, sessionId).catch((error: unknown) => error)
  const agent = live()
  if (agent) return agent
  if (cause instanceof Failure && cause.code === 'host-unsupported') throw cause
  throw new Failure('session-unavailable', `the session ${sessionId} does not open: ${messageOf(cause)}`, 404)
}

/** Gives the host's complaint, if it has one. */
async function load(ctx: Context, sessionId: string): Promise<unknown> {
  const controller = ctx.get('sessionController')
  if (!controller?.resolveAgent) return void (await callController(ctx, 'models', { sessionId }))
  const resolved = await controller.resolveAgent(sessionId, new AbortController().signal)
  return (resolved as { error?: unknown }).error
}

// Finds, stops and saves the agents that the host has in memory.

import type { Agent, Context, Session } from '../dsh.ts'
import { absent, useSeam } from '../health.ts'

export function findAgent(ctx: Context, sessionId: string): Agent | undefined {
  return useSeam('agents', () => ctx.get('agents')?.get(sessionId))
}

export function liveAgents(ctx: Context): Agent[] {
  return useSeam('agents', () => ctx.get('agents')?.list() ?? [])
}

export function findSession(ctx: Context, sessionId: string): Session | undefined {
  return useSeam('sessions', () => ctx.get('sessions')?.get(sessionId))
}

/** Resolves once the session's log is on disk. */
export async function flush(ctx: Context, session: Session): Promise<void> {
  const sessions = ctx.get('sessions')
  // Neither is a fault of the host's: it closes sessions, and takes the service away when it shuts down.
  if (!sessions || findSession(ctx, session.id) !== session) throw new Error(`the session ${session.id} has closed`)
  await useSeam('sessions.flush', async () => (sessions.flush ? sessions.flush(session) : absent('sessions.flush')))
}

/**
 * Keeps the inbox. The cause is frozen because Node's `fetch` adds a `stack` to whatever aborts it,
 * and older hosts then refuse to log the turn's end.
 */
export function cancelTurn(agent: Agent, cause: Parameters<Agent['cancel']>[0] = { kind: 'user' }): void {
  useSeam('agent.cancel', () => agent.cancel(Object.freeze(cause), { keepInbox: true }))
}

export function whenIdle(agent: Agent): Promise<void> {
  return useSeam('agent.whenIdle', async () => agent.whenIdle())
}

// Gets a session ready to be acted on.

import { loadAgent } from '../host/adapter/waking.ts'
import type { Agent, Context } from '../host/dsh.ts'
import { activeDriver } from './registry.ts'

/** Gives its live agent, once we know whether that is held. It wakes nothing. */
export async function openSession(ctx: Context, sessionId: string): Promise<Agent> {
  const agent = await loadAgent(ctx, sessionId)
  // A driver that cannot read the log says so itself, and holds nothing there.
  await Promise.allSettled([activeDriver()?.load(agent)])
  return agent
}

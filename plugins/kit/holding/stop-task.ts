// Gives up a task that is held or has failed, for the plugins that offer to.

import { cancelTurn } from '../host/adapter/agents.ts'
import { runningSubagents } from '../host/adapter/background-work.ts'
import type { Agent, Context } from '../host/dsh.ts'
import { activeDriver } from './registry.ts'

/** Stops the session's task, its goal and its subagents. Its queue and its holders stay. */
export function stopTask(ctx: Context, root: Agent): void {
  // Holding must forget the task first, or it would take the cancelled turns for work to go on with.
  activeDriver()?.stopTask(root)
  for (const agent of [root, ...runningSubagents(ctx, root.id)]) cancelTurn(agent)
}

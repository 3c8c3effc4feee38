// What a plugin that holds agents calls.

import { isArchived } from '../host/adapter/archive.ts'
import { removeMessage } from '../host/adapter/inbox.ts'
import type { Agent } from '../host/dsh.ts'
import { startDriver } from './driver.ts'
import type { HoldingPlugin } from './held-agent.ts'
import { openSession } from './open-session.ts'
import { activeDriver, type Holder, holds, isHoldNotice, registry } from './registry.ts'

export interface Holding {
  /** Says that `holds` has a new answer for this agent, or for all. Work parks, or goes on. */
  changed(agent?: Agent): void
  /** Holds the session until `withdraw`, across restarts. An idle one first takes one step. */
  request(agent: Agent): void
  withdraw(agent: Agent): void
  /** Loads a stored session, and lets its parked work go on unless something holds it. */
  wake(sessionId: string): Promise<'woken' | 'held' | 'idle' | 'archived'>
  /** Removes a waiting message. Gives `false` if it no longer waits. */
  remove(agent: Agent, messageId: string): boolean
}

/** The plugin needs `agents` and `sessions`, and its addon calls `bridle_holding::register`. */
export function installHolder(plugin: HoldingPlugin, holder: Holder): Holding {
  const { ctx } = plugin
  const changed = (agent?: Agent) => activeDriver()?.changed(agent)
  const driver = startDriver(plugin)

  ctx.effect(() => {
    const { holders, drivers } = registry()
    // Not at once: a session may be half loaded, and the caller has yet to get its `Holding`.
    const lookAgain = () => setImmediate(() => plugin.attempt('look at the held sessions', changed))
    holders.set(holder.name, holder)
    drivers.push(driver)
    lookAgain()
    return () => {
      if (holders.get(holder.name) === holder) holders.delete(holder.name)
      drivers.splice(drivers.indexOf(driver), 1)
      driver.stop()
      lookAgain()
    }
  })

  return {
    changed,
    request: (agent) => activeDriver()?.request(agent, holder.name),
    withdraw: (agent) => activeDriver()?.withdraw(agent, holder.name),
    async wake(sessionId) {
      if (isArchived(ctx, sessionId)) return 'archived'
      const agent = await openSession(ctx, sessionId)
      changed(agent)
      // The driver wakes an agent in a microtask.
      await Promise.resolve()
      if (holds.view(agent).holders.length > 0) return 'held'
      return agent.status === 'running' ? 'woken' : 'idle'
    },
    remove: (agent, id) => !isHoldNotice({ id }) && removeMessage(agent, id),
  }
}

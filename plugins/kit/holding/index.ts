// What a plugin calls to hold agents, or to have its messages kept.

import { isArchived } from '../host/adapter/archive.ts'
import { removeMessage } from '../host/adapter/inbox.ts'
import type { Agent } from '../host/dsh.ts'
import { compareReleases } from '../host/release.ts'
import { ClosingWatch } from './closing.ts'
import type { Closing } from './closing-text.ts'
import { startDriver } from './driver.ts'
import type { HoldingPlugin } from './held-agent.ts'
import { openSession } from './open-session.ts'
import { activeDriver, type Driver, type Holder, holds, isHoldNotice, registry } from './registry.ts'

export interface Holding {
  /** Says that `holds` has a new answer for this agent, or for all. Work parks, or goes on. */
  changed(agent?: Agent): void
  /** Holds the session until `withdraw`, across restarts. An idle one first takes one step. */
  request(agent: Agent): void
  withdraw(agent: Agent): void
  /** Withdraws, and also starts on what a Stop, a failure or a restart left waiting. */
  resume(agent: Agent): void
  /** Loads a stored session, and lets its parked work go on unless something holds it. */
  wake(sessionId: string): Promise<'woken' | 'held' | 'idle' | 'archived'>
  /** Removes a waiting message. Gives `false` if it no longer waits. */
  remove(agent: Agent, messageId: string): boolean
  /** Whether DSH may be closed now. Every holder gets the same answer. */
  closing(): Promise<Closing>
}

/**
 * Keeps each message whose id starts with `dsh-bridle-` until the model has read it, or with
 * `keepsAll` every queued one. The plugin needs `agents` and `sessions`, and its addon calls
 * `bridle_holding::register`.
 */
export function installCustody(plugin: HoldingPlugin, { keepsAll }: { keepsAll: boolean }): void {
  plugin.attempt('keep waiting messages', () => install(plugin, keepsAll, undefined))
}

/** A holder has custody of every queued message too. */
export function installHolder(plugin: HoldingPlugin, holder: Holder): Holding {
  const { ctx } = plugin
  install(plugin, true, holder)
  const closing = new ClosingWatch(plugin)

  return {
    changed: (agent) => activeDriver()?.changed(agent),
    request: (agent) => activeDriver()?.request(agent, holder.name),
    withdraw: (agent) => activeDriver()?.withdraw(agent, holder.name),
    resume: (agent) => activeDriver()?.resume(agent, holder.name),
    async wake(sessionId) {
      if (isArchived(ctx, sessionId)) return 'archived'
      const agent = await openSession(ctx, sessionId)
      activeDriver()?.changed(agent)
      // The driver wakes an agent in a microtask.
      await Promise.resolve()
      if (holds.view(agent).holders.length > 0) return 'held'
      return agent.status === 'running' ? 'woken' : 'idle'
    },
    remove: (agent, id) => !isHoldNotice({ id }) && removeMessage(agent, id),
    closing: () => closing.answer(),
  }
}

/** Within a release a holder's driver goes first, so that a seam that fails turns off the plugin that promised to hold. */
function goesBefore(driver: Driver, other: Driver): boolean {
  const order = compareReleases(driver.release, other.release)
  return order === 0 ? driver.isOfHolder : order > 0
}

function install(plugin: HoldingPlugin, keepsAll: boolean, holder: Holder | undefined): void {
  const driver = startDriver(plugin, keepsAll, holder !== undefined)
  plugin.ctx.effect(() => {
    const { holders, drivers } = registry()
    // Not at once: a session may be half loaded, and the caller has yet to get its `Holding`.
    const lookAgain = () => setImmediate(() => plugin.attempt('look at the sessions', () => activeDriver()?.changed()))
    if (holder) holders.set(holder.name, holder)
    const place = drivers.findIndex((other) => goesBefore(driver, other))
    drivers.splice(place === -1 ? drivers.length : place, 0, driver)
    if (place === 0) drivers[1]?.stop()
    lookAgain()
    return () => {
      if (holder && holders.get(holder.name) === holder) holders.delete(holder.name)
      drivers.splice(drivers.indexOf(driver), 1)
      driver.stop()
      lookAgain()
    }
  })
}

// Asks the holders whether they hold.

import { messageOf } from '../failure.ts'
import type { Agent } from '../host/dsh.ts'
import type { Plugin } from '../host/plugin.ts'
import { type Holder, registry } from './registry.ts'

const failing = new WeakSet<Holder>()

/** A holder that fails counts as holding, since the other guess could cost money. */
export function whoHolds(plugin: Plugin, root: Agent, agent: Agent): string[] {
  function holds(holder: Holder): boolean {
    try {
      const answer = holder.holds(root, agent)
      failing.delete(holder)
      return answer
    } catch (error) {
      if (!failing.has(holder)) plugin.warn(`${holder.name} has failed, and counts as holding: ${messageOf(error)}`)
      failing.add(holder)
      return true
    }
  }
  return [...registry().holders.values()].filter(holds).map(({ name }) => name)
}

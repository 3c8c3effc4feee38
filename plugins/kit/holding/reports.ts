// Tells the holders and the listeners when a session's view has changed.

import { isDeepStrictEqual } from 'node:util'
import type { Agent } from '../host/dsh.ts'
import type { Plugin } from '../host/plugin.ts'
import { freeView, type HoldView, registry } from './registry.ts'

const FREE = freeView()

export class Reports {
  /** The view that was last told. */
  last = FREE

  readonly #plugin: Plugin
  readonly #agent: Agent
  readonly #parkedFor = new Set<string>()

  constructor(plugin: Plugin, agent: Agent) {
    this.#plugin = plugin
    this.#agent = agent
  }

  get isFree(): boolean {
    return this.last === FREE
  }

  publish(view: HoldView): void {
    if (isSame(view, this.last)) return
    this.last = isSame(view, FREE) ? FREE : view
    this.#tellHolders(view)
    this.tellListeners()
  }

  tellListeners(): void {
    for (const listener of registry().listeners) this.#tell(() => listener(this.#agent.id))
  }

  #tellHolders(view: HoldView): void {
    const agent = this.#agent
    for (const holder of registry().holders.values()) {
      if (!view.parked || !view.holders.includes(holder.name)) {
        if (this.#parkedFor.delete(holder.name)) this.#tell(() => holder.onRelease?.(agent))
      } else if (view.phase === 'held') {
        this.#parkedFor.add(holder.name)
        this.#tell(() => holder.onPark?.(agent, view))
      }
    }
  }

  #tell(listener: () => unknown): void {
    this.#plugin.attempt('report a hold', listener)
  }
}

/** An unchanged message is always the same object, so its words need not be compared. */
function isSame(left: HoldView, right: HoldView): boolean {
  return (Object.keys(left) as (keyof HoldView)[]).every((key) => {
    const [one, other] = [left[key], right[key]]
    if (!Array.isArray(one) || !Array.isArray(other)) return isDeepStrictEqual(one, other)
    return one.length === other.length && one.every((each, at) => each === other[at])
  })
}

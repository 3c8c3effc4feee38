// The hold of each live agent. Making one needs the agent's log, which some hosts give only after a wait.

import { withEvents } from '../host/adapter/events.ts'
import { parentOf } from '../host/adapter/subagents.ts'
import type { Agent, Session } from '../host/dsh.ts'
import { HeldAgent, type HoldingPlugin } from './held-agent.ts'

export class KnownAgents {
  readonly #plugin: HoldingPlugin
  readonly #isActive: () => boolean
  readonly #known = new Map<string, HeldAgent>()
  readonly #loading = new Map<Agent, Promise<void>>()

  constructor(plugin: HoldingPlugin, isActive: () => boolean) {
    this.#plugin = plugin
    this.#isActive = isActive
  }

  of(session: Session): HeldAgent | undefined {
    const held = this.#known.get(session.id)
    return held?.agent.session === session ? held : undefined
  }

  all(): HeldAgent[] {
    return [...this.#known.values()]
  }

  /** Gives a promise only if the agent is not known by the time that it returns. */
  load(agent: Agent): Promise<void> | undefined {
    if (this.of(agent.session)) return undefined
    if (!this.#loading.has(agent)) {
      const loading = this.#read(agent)?.finally(() => this.#loading.delete(agent))
      if (loading) this.#loading.set(agent, loading)
    }
    return this.#loading.get(agent)
  }

  /** Runs `use` at once if it can, since most events cannot wait. */
  whenKnown(agent: Agent, use: (held: HeldAgent) => unknown): void {
    const useIfLive = () => {
      const held = this.of(agent.session)
      if (held) use(held)
    }
    const loading = this.load(agent)
    if (loading) this.#plugin.attempt(`hold ${agent.id}`, () => loading.then(useIfLive))
    else useIfLive()
  }

  forget({ session }: Agent): void {
    const held = this.of(session)
    if (!held) return
    held.forget()
    this.#known.delete(session.id)
  }

  #read(agent: Agent): Promise<void> | undefined {
    const { ctx } = this.#plugin
    const parent = parentOf(ctx, agent)
    const read = () =>
      withEvents(ctx, agent.session, (events) => {
        const held = new HeldAgent(this.#plugin, agent, events, parent && this.of(parent.session), this.#isActive)
        this.#known.set(agent.id, held)
        held.handle({ type: 'loaded' })
      })
    const parentLoading = parent && this.load(parent)
    return parentLoading ? parentLoading.then(read) : read()
  }
}

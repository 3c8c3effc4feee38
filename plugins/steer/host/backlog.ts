// Keeps sessions' events until the addon is next used. Each call into Rust has a price, and a task that nobody
// watches would otherwise pay it four times a step.

import { withoutFinishedTools } from '../../kit/host/adapter/event-shapes.ts'
import type { SessionEvent } from '../../kit/host/dsh.ts'
import type { Services } from '../addon.d.ts'

export type Steer = Services['steer']['methods']

/** A tool's result can be large, so few events are kept. */
const MOST_EVENTS = 100

export class Backlog {
  /** The addon's service. Each use of it hands over the backlog first, so that no answer is out of date. */
  readonly steer: Steer

  readonly #service: Steer
  readonly #events = new Map<string, SessionEvent[]>()

  constructor(service: Steer) {
    this.#service = service
    this.steer = new Proxy(service, {
      get: (_, method: keyof Steer) => {
        for (const sessionId of this.#events.keys()) this.#handOver(sessionId)
        return service[method]
      },
    })
  }

  add(sessionId: string, event: SessionEvent): void {
    const events = this.#events.get(sessionId) ?? []
    this.#events.set(sessionId, events)
    if (events.push(event) >= MOST_EVENTS) this.#handOver(sessionId)
  }

  #handOver(sessionId: string): void {
    const events = withoutFinishedTools(this.#events.get(sessionId) ?? [])
    this.#events.delete(sessionId)
    this.#service.handleEvents({ sessionId, events })
  }
}

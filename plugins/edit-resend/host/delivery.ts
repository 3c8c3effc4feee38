// Follows an edit's messages from the new session's queue to the model.

import { flush, whenIdle } from '../../kit/host/adapter/agents.ts'
import { deliveredBy, endsTurn, isStopByPerson } from '../../kit/host/adapter/event-shapes.ts'
import { putFirst, removeMessage, waitingIn } from '../../kit/host/adapter/inbox.ts'
import type { Agent, UserMessage } from '../../kit/host/dsh.ts'
import type { Plugin } from '../../kit/host/plugin.ts'
import type { Plan } from '../addon.d.ts'

/**
 * A steer waits in the queue behind its prompt, where it is visible and stored, and moves into the
 * turn once that prompt is delivered. If the plugin is gone by then, it runs as a turn of its own.
 */
export class Delivery {
  readonly #plugin: Plugin
  readonly #agent: Agent
  /** The steers of each prompt that has not been delivered, by the prompt's id. */
  readonly #steers: Map<string, UserMessage[]>
  readonly #firstDelivery = Promise.withResolvers<void>()
  #wasStopped = false

  constructor(plugin: Plugin, agent: Agent, { prompts }: Plan) {
    this.#plugin = plugin
    this.#agent = agent
    this.#steers = new Map(prompts.map(({ message, steers }) => [message.id, steers as UserMessage[]]))
    if (prompts.length === 0) return

    const stopListening = () => listeners.map((stop) => stop())
    const listeners = [
      plugin.ctx.on('session/event', (session, event) => {
        if (session !== agent.session) return
        if (endsTurn(event)) this.#wasStopped = isStopByPerson(event)
        this.#delivered(deliveredBy(event)?.id ?? '')
        if (this.#steers.size === 0) stopListening()
      }),
      plugin.ctx.on('agent/disposed', (disposed) => disposed.agent === agent && stopListening()),
    ]
  }

  /**
   * Waits until the model has read the prompt, or the agent is idle. If the person stopped the prompt on its way, this
   * takes it out of the queue and gives `true`.
   */
  async isStopped(promptId: string): Promise<boolean> {
    const agent = this.#agent
    await Promise.race([this.#firstDelivery.promise, whenIdle(agent)])
    const isStopped = this.#steers.has(promptId) && this.#wasStopped && agent.status === 'idle'
    if (isStopped) removeMessage(agent, promptId)
    await flush(this.#plugin.ctx, agent.session)
    return isStopped
  }

  #delivered(id: string): void {
    const steers = this.#steers.get(id)
    if (!steers) return
    this.#steers.delete(id)
    this.#firstDelivery.resolve()
    // Do it a moment later, since a log accepts no event from inside one of its own listeners.
    queueMicrotask(() => this.#plugin.attempt('replay a steer', () => promote(this.#agent, steers)))
  }
}

/**
 * Moves steers into the running turn. Each is read from the queue, since a person may have edited or removed it there.
 */
function promote(agent: Agent, steers: UserMessage[]): void {
  // Each goes to the front, the last one first, so that all of them stay ahead of any newer steer.
  for (const { id } of steers.toReversed()) {
    const queued = waitingIn(agent, 'next-turn').find((message) => message.id === id)
    if (!queued) continue
    removeMessage(agent, id)
    putFirst(agent, 'next-step', [queued])
  }
}

// Queues a plan's messages in the session that it made.

import type { Agent, UserMessage } from '../../kit/host/dsh.ts'
import type { Plugin } from '../../kit/host/plugin.ts'
import type { Plan } from '../addon.d.ts'

/**
 * A steer waits in the queue behind its prompt, where it is visible and stored, and moves into the
 * turn once that prompt is delivered. If the plugin is gone by then, it runs as a turn of its own.
 *
 * Resolves when the first message is out of the gap between the inbox and the history, in which a
 * crash would lose it: with true, or with false if the agent was shut down first.
 */
export async function deliver(plugin: Plugin, agent: Agent, { prompts, runs }: Plan): Promise<boolean> {
  const steersOf = new Map(prompts.map(({ message, steers }) => [message.id, steers as UserMessage[]]))
  const firstDelivered = Promise.withResolvers<void>()

  const listeners = [
    plugin.ctx.on('session/event', (session, { type, data }) => {
      if (session !== agent.session || type !== 'user/message') return
      const { id } = data as UserMessage
      const steers = steersOf.get(id)
      if (!steers) return
      firstDelivered.resolve()
      steersOf.delete(id)
      if (steersOf.size === 0) stopListening()
      // A log takes no event while it announces one.
      queueMicrotask(() => plugin.attempt('replay a steer', () => promote(agent, steers)))
    }),
    plugin.ctx.on('agent/disposed', (disposed) => disposed.agent === agent && stopListening()),
  ]
  function stopListening(): void {
    for (const stop of listeners) stop()
  }
  if (prompts.length === 0) stopListening()

  for (const { message, steers } of prompts) {
    for (const queued of [message, ...steers]) agent.send(queued as UserMessage, 'next-turn', runs)
  }
  const first = prompts[0]?.message.id
  await Promise.race([firstDelivered.promise, agent.whenIdle()])
  return !first || !steersOf.has(first) || agent.inbox.nextTurn.some(({ id }) => id === first)
}

/** Takes each from the queue as it is now, since a person may have edited or removed it there. */
function promote(agent: Agent, steers: UserMessage[]): void {
  for (const { id } of steers) {
    const queued = agent.inbox.nextTurn.find((message) => message.id === id)
    if (!queued) continue
    agent.inbox.remove(id)
    agent.inbox.append('next-step', queued)
  }
}

// Queues a plan's messages in the session that it made.

import { whenIdle } from '../../kit/host/adapter/agents.ts'
import { deliveredBy } from '../../kit/host/adapter/event-shapes.ts'
import { putLast, removeMessage, send, waitingIn } from '../../kit/host/adapter/inbox.ts'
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
    plugin.ctx.on('session/event', (session, event) => {
      const id = session === agent.session ? deliveredBy(event)?.id : undefined
      const steers = id && steersOf.get(id)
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
    for (const queued of [message, ...steers]) send(agent, 'next-turn', queued as UserMessage, runs)
  }
  const first = prompts[0]?.message.id
  await Promise.race([firstDelivered.promise, whenIdle(agent)])
  return !first || !steersOf.has(first) || waitingIn(agent).some(({ id }) => id === first)
}

/** Takes each from the queue as it is now, since a person may have edited or removed it there. */
function promote(agent: Agent, steers: UserMessage[]): void {
  for (const { id } of steers) {
    const queued = waitingIn(agent, 'next-turn').find((message) => message.id === id)
    if (!queued) continue
    removeMessage(agent, id)
    putLast(agent, 'next-step', [queued])
  }
}

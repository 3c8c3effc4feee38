// Reads, edits and watches the messages that wait for an agent.

import type { Agent, Context, InboxTarget, UserMessage } from '../dsh.ts'
import { useSeam } from '../health.ts'

declare module '../dsh.ts' {
  interface Events {
    'agent/inbox/inserted'(event: { agent: Agent; message: UserMessage }): void
    'agent/inbox/claimed'(event: { agent: Agent; message: UserMessage }): void
  }
}

/** One list, or the steers and then the queue. */
export function waitingIn({ inbox }: Agent, target?: InboxTarget): readonly UserMessage[] {
  if (!target) return [...inbox.nextStep, ...inbox.nextTurn]
  return target === 'next-step' ? inbox.nextStep : inbox.nextTurn
}

/** Adds a message at the end of a list, and wakes the agent unless told not to. */
export function send(agent: Agent, target: InboxTarget, message: UserMessage, wake = true): void {
  useSeam('agent.send', () => agent.send(message, target, wake))
}

export function putFirst(agent: Agent, target: InboxTarget, messages: UserMessage[]): void {
  useSeam('agent.inbox', () => agent.inbox.splice(target, 0, 0, messages))
}

export function putLast(agent: Agent, target: InboxTarget, messages: UserMessage[]): void {
  useSeam('agent.inbox', () => agent.inbox.splice(target, waitingIn(agent, target).length, 0, messages))
}

/** Gives `false` if it no longer waits. */
export function removeMessage(agent: Agent, id: string): boolean {
  return useSeam('agent.inbox', () => agent.inbox.remove(id))
}

/** Puts a message in the place of the waiting one with the same id. */
export function replaceMessage(agent: Agent, message: UserMessage): void {
  useSeam('agent.inbox', () => agent.inbox.replace(message.id, message))
}

/** A host wakes an agent only for a message at the end of a list, so the last one is sent again. */
export function wakeForQueue(agent: Agent): void {
  const last = waitingIn(agent, 'next-turn').at(-1)
  if (last && removeMessage(agent, last.id)) send(agent, 'next-turn', last)
}

/** `steers` says that the message joins the turn that is running. */
export function onQueued(ctx: Context, listener: (agent: Agent, message: UserMessage, steers: boolean) => void): void {
  ctx.on('agent/inbox/inserted', ({ agent, message }) => {
    const steers = agent.status === 'running' && waitingIn(agent, 'next-step').some(({ id }) => id === message.id)
    listener(agent, message, steers)
  })
}

/** A step has taken the message from the inbox. */
export function onClaimed(ctx: Context, listener: (agent: Agent, message: UserMessage) => void): void {
  ctx.on('agent/inbox/claimed', ({ agent, message }) => listener(agent, message))
}

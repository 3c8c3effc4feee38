// What a plugin can still do when DSH shuts down. The host then empties every agent's inbox.

import type { Agent, Context, InboxTarget, UserMessage } from '../dsh.ts'
import { trySeam, useSeam } from '../health.ts'
import type { Plugin } from '../plugin.ts'
import { waitingIn } from './inbox.ts'
import { isShuttingDown, rootContext } from './process.ts'

type AgentContext = { on(name: 'agent/inbox/discarded', listener: (event: { message: UserMessage }) => void): unknown }

/** The root context is the first to be taken down, so agents and their logs still work when this is called. */
export function onShutdown({ ctx, attempt }: Plugin, listener: () => void): void {
  const ifShuttingDown = () => attempt('get ready to close', () => isShuttingDown(ctx) && listener())
  const root: Context = rootContext(ctx)
  const listen = () => useSeam('root context', () => root.effect(() => ifShuttingDown))
  let stop = listen()
  ctx.effect(() => () => stop())
  // The root takes down its newest effects first, and an agent that it owns, such as a fork, is one.
  ctx.on('agent/created', () => {
    if (isShuttingDown(ctx)) return
    stop()
    stop = listen()
  })
}

/**
 * Puts the chosen messages back once the host has emptied the inbox, so that they wait even if our
 * plugins are removed. A host that has closed its logs by then forgets this.
 */
export function refillAfterSweep(agent: Agent, isWanted: (message: UserMessage) => boolean): void {
  const lists = (['next-step', 'next-turn'] as InboxTarget[]).map((target) => ({
    target,
    messages: waitingIn(agent, target).filter(isWanted),
  }))
  const swept = new Set<string>()
  function refill(): void {
    try {
      for (const { target, messages } of lists) {
        const ofList = messages.filter(({ id }) => swept.has(id))
        agent.inbox.splice(target, 0, 0, ofList)
      }
    } catch {
      // The log still has them, and the next load with a plugin of ours puts them back.
    }
    // During a goal, the host empties the inbox a second time.
    swept.clear()
  }
  // The agent's own context outlives ours, and is taken down only after the sweep.
  trySeam('agent context', () =>
    (agent as Agent & { ctx: AgentContext }).ctx.on('agent/inbox/discarded', ({ message }) => {
      if (swept.size === 0) queueMicrotask(refill)
      swept.add(message.id)
    }),
  )
}

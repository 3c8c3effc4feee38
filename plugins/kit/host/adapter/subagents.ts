// Finds a subagent's parent, and starts a subagent again after a restart.

import type { Agent, Context, Session, SessionEvent, UserMessage } from '../dsh.ts'
import { absent, useSeam } from '../health.ts'
import { findAgent } from './agents.ts'

type Deliver = (
  parent: Agent,
  childId: string,
  content: UserMessage['content'],
  options: { source: UserMessage['source']; signal: AbortSignal },
) => Promise<unknown>

declare module '../dsh.ts' {
  interface HostServices {
    subagents: { sendMessage?: Deliver; followup?: Deliver }
  }
}

/** A fork names a parent too, but is nobody's subagent. */
export function isSubagent(session: Pick<Session, 'header'>): boolean {
  return session.header.origin === 'subagent'
}

export function parentOf(ctx: Context, agent: Agent): Agent | undefined {
  const { parentSession } = agent.session.header
  return isSubagent(agent.session) && parentSession ? findAgent(ctx, parentSession) : undefined
}

/** Whether it lives only as long as its parent's tool call, so that no host can start it again. */
export function isForeground(eventsOfChild: readonly SessionEvent[]): boolean {
  const descriptor = eventsOfChild.findLast(({ type }) => type === 'subagent/descriptor')
  return (descriptor?.data as { mode?: string } | undefined)?.mode !== 'continuable'
}

/** Loads the child under its parent, and wakes it with `message`. Hosts offer no way without one. */
export async function reviveSubagent(ctx: Context, parent: Agent, childId: string, message: UserMessage) {
  const subagents = ctx.get('subagents')
  const deliver = subagents?.sendMessage ?? subagents?.followup ?? absent('subagents')
  const options = { source: message.source, signal: new AbortController().signal }
  await useSeam('subagents', async () => deliver.call(subagents, parent, childId, message.content, options))
}

export function rootOf(ctx: Context, agent: Agent): Agent {
  const parent = parentOf(ctx, agent)
  return parent ? rootOf(ctx, parent) : agent
}

// Finds a subagent's parent, and starts a subagent again after a restart.

import { Failure } from '../../failure.ts'
import type { Agent, Context, Session, UserMessage } from '../dsh.ts'
import { liveEvents } from './events.ts'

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
export function isSubagent(session: Session): boolean {
  return session.header.origin === 'subagent'
}

export function parentOf(ctx: Context, agent: Agent): Agent | undefined {
  const { parentSession } = agent.session.header
  return isSubagent(agent.session) && parentSession ? ctx.get('agents')?.get(parentSession) : undefined
}

/** Whether it lives only as long as its parent's tool call, so that no host can start it again. */
export function isForeground(child: Agent): boolean {
  const descriptor = liveEvents(child.session).findLast(({ type }) => type === 'subagent/descriptor')
  return (descriptor?.data as { mode?: string } | undefined)?.mode !== 'continuable'
}

/** Loads the child under its parent, and wakes it with `message`. Hosts offer no way without one. */
export async function reviveSubagent(ctx: Context, parent: Agent, childId: string, message: UserMessage) {
  const subagents = ctx.get('subagents')
  const deliver = subagents?.sendMessage ?? subagents?.followup
  if (!deliver) throw new Failure('host-unsupported', 'this DSH cannot send a message to a subagent', 501)
  const options = { source: message.source, signal: new AbortController().signal }
  await deliver.call(subagents, parent, childId, message.content, options)
}

export function rootOf(ctx: Context, agent: Agent): Agent {
  const parent = parentOf(ctx, agent)
  return parent ? rootOf(ctx, parent) : agent
}

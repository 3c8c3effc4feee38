// A hold knows messages by id. This gives them their words again, for the page.

import { waitingIn } from '../host/adapter/inbox.ts'
import type { Agent, InboxTarget, UserMessage } from '../host/dsh.ts'
import type { HoldState } from './addon.d.ts'
import type { HoldView, WaitingMessage } from './registry.ts'

const described = new WeakMap<UserMessage, WaitingMessage>()

export function toView(agent: Agent, state: HoldState, rest: Pick<HoldView, 'subagents' | 'unsaved'>): HoldView {
  const byId = new Map<string, WaitingMessage>()
  for (const target of state.waiting.length > 0 ? (['next-step', 'next-turn'] as const) : []) {
    for (const message of waitingIn(agent, target)) byId.set(message.id, describe(message, target))
  }
  return { ...state, ...rest, waiting: state.waiting.flatMap((id) => byId.get(id) ?? []) }
}

/** The same view for a rule in Rust, which has no use for the words. */
export function toState({ waiting, outage = null, interrupted = false, ...view }: HoldView): HoldState {
  return { ...view, outage, interrupted, waiting: waiting.map(({ id }) => id) }
}

function describe(message: UserMessage, target: InboxTarget): WaitingMessage {
  const known = described.get(message)
  if (known?.target === target) return known
  const { id, content } = message
  const texts = content.filter(({ type }) => type === 'text').map(({ text }) => text)
  const description = { id, target, text: texts.join('\n'), attachments: content.length - texts.length }
  described.set(message, description)
  return description
}

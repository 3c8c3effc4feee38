// A hold knows messages by id. This gives them their words again, for the page.

import { waitingIn } from '../host/adapter/inbox.ts'
import type { Agent } from '../host/dsh.ts'
import type { HoldState } from './addon.d.ts'
import type { HoldView, WaitingMessage } from './registry.ts'

export function toView(agent: Agent, state: HoldState, subagents: string[]): HoldView {
  return { ...state, subagents, waiting: state.waiting.flatMap((id) => describeWaiting(agent, id) ?? []) }
}

function describeWaiting(agent: Agent, id: string): WaitingMessage | undefined {
  const steer = waitingIn(agent, 'next-step').find((message) => message.id === id)
  const content = (steer ?? waitingIn(agent, 'next-turn').find((message) => message.id === id))?.content
  if (!content) return undefined
  const texts = content.filter(({ type }) => type === 'text').map(({ text }) => text)
  return {
    id,
    target: steer ? 'next-step' : 'next-turn',
    text: texts.join('\n'),
    attachments: content.length - texts.length,
  }
}

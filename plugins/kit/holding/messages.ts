// A hold knows messages by id. This is the way from the host's messages to ids, and back.

import { liveEvents } from '../host/adapter/events.ts'
import type { Agent, Json, SessionEvent, UserMessage } from '../host/dsh.ts'
import type { HoldState } from './addon.d.ts'
import type { HoldView, WaitingMessage } from './registry.ts'

type Message = Omit<UserMessage, 'role'> & { role: string }

/** An event without the words in it, or nothing if a hold has no use for it. */
export function outline(event: SessionEvent): SessionEvent | undefined {
  const { type, seq, time } = event
  const outlined = (data: Json) => ({ type, seq, time, data })
  switch (type) {
    case 'turn/start':
    case 'turn/end':
    case 'step/start':
    case 'step/end':
    case 'session/end-seed':
      return event
    case 'user/message':
      return outlined(outlineMessage(event.data as Message))
    case 'assistant/message':
    case 'tool/result': {
      const data = event.data as { turn: number; step: number; message: Message; interrupted?: true }
      const { turn, step, message, interrupted } = data
      return outlined({ turn, step, message: outlineMessage(message), ...(interrupted && { interrupted }) })
    }
    case 'agent/inbox/spliced': {
      const splice = event.data as { inserted: Message[] }
      return outlined({ ...splice, inserted: splice.inserted.map(outlineMessage) })
    }
    default:
      return undefined
  }
}

function outlineMessage({ id, role, content, source }: Message): Json {
  const calls = content.filter(({ type }) => type === 'tool-call').map((call) => ({ ...call, arguments: '' }))
  const { kind, round = null, senderSessionId = null } = source
  return { id, role, content: calls, source: { kind, round, senderSessionId } }
}

/** The messages as they last entered the inbox, attachments and all. */
export function findSent(agent: Agent, ids: string[]): UserMessage[] {
  const events = liveEvents(agent.session)
  const find = (id: string, { type, data }: SessionEvent) =>
    type === 'agent/inbox/spliced' ? (data as { inserted: UserMessage[] }).inserted.find((m) => m.id === id) : undefined
  return ids.flatMap((id) => {
    const event = events.findLast((each) => find(id, each))
    return (event && find(id, event)) ?? []
  })
}

export function toView(agent: Agent, state: HoldState, subagents: string[]): HoldView {
  return { ...state, subagents, waiting: state.waiting.flatMap((id) => describeWaiting(agent, id) ?? []) }
}

function describeWaiting({ inbox }: Agent, id: string): WaitingMessage | undefined {
  const steer = inbox.nextStep.find((message) => message.id === id)
  const content = (steer ?? inbox.nextTurn.find((message) => message.id === id))?.content
  if (!content) return undefined
  const texts = content.filter(({ type }) => type === 'text').map(({ text }) => text)
  return {
    id,
    target: steer ? 'next-step' : 'next-turn',
    text: texts.join('\n'),
    attachments: content.length - texts.length,
  }
}

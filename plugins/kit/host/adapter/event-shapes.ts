// Looks inside events, and cuts them down before they cross to Rust. Replies and tools' output are
// nearly all of a log, and most of it is of no use there.

import type { InboxTarget, Json, SessionEvent, UserMessage } from '../dsh.ts'
import { senderOf } from './senders.ts'

type Message = Omit<UserMessage, 'role'> & { role: string }

type Queued = { target: InboxTarget; inserted: UserMessage[] }

/** The messages that an event puts in the inbox, and in which of its two lists. */
export function queuedBy({ type, data }: SessionEvent): Queued | undefined {
  return type === 'agent/inbox/spliced' ? (data as Queued) : undefined
}

/** Whether it adds a message to the inbox, or takes one out other than for a step. */
export function editsInbox(event: SessionEvent): boolean {
  const queued = queuedBy(event)
  return queued !== undefined && (queued.inserted.length > 0 || 'outcome' in (event.data as object))
}

/** The message that an event gives to the model. */
export function deliveredBy({ type, data }: SessionEvent): UserMessage | undefined {
  return type === 'user/message' ? (data as UserMessage) : undefined
}

export function startsStep({ type }: SessionEvent): boolean {
  return type === 'step/start'
}

export function endsTurn({ type }: SessionEvent): boolean {
  return type === 'turn/end'
}

/** Gives nothing unless the event ends a turn. */
export function outcomeOfTurn(event: SessionEvent): 'done' | 'failed' | 'stopped' | undefined {
  if (!endsTurn(event)) return undefined
  const kind = (event.data as { reason?: { kind?: string } }).reason?.kind
  return kind === 'completed' ? 'done' : kind === 'error' ? 'failed' : 'stopped'
}

export function isStopByPerson(event: SessionEvent): boolean {
  return endsTurn(event) && (event.data as { reason?: { reason?: { kind?: string } } }).reason?.reason?.kind === 'user'
}

export function isReply({ type }: SessionEvent): boolean {
  return type === 'assistant/message'
}

/** The id of a person's message or of a reply, if the event is one. */
export function spokenId(event: SessionEvent): string | undefined {
  if (isReply(event)) return (event.data as { message: Message }).message.id
  const message = deliveredBy(event)
  return message && senderOf(message) === 'person' ? message.id : undefined
}

/** An event without the words in it, or nothing if it does not say how far the agent has got. */
export function withoutWords(event: SessionEvent): SessionEvent | undefined {
  const { type, seq, time } = event
  const withData = (data: Json) => ({ type, seq, time, data })
  switch (type) {
    case 'turn/start':
    case 'turn/end':
    case 'step/start':
    case 'step/end':
    case 'session/end-seed':
      return event
    case 'user/message':
      return withData(messageWithoutWords(event.data as Message))
    case 'assistant/message':
    case 'tool/result': {
      const data = event.data as { turn: number; step: number; message: Message; interrupted?: true }
      const { turn, step, message, interrupted } = data
      return withData({ turn, step, message: messageWithoutWords(message), ...(interrupted && { interrupted }) })
    }
    case 'agent/inbox/spliced': {
      const splice = event.data as { inserted: Message[] }
      return withData({ ...splice, inserted: splice.inserted.map(messageWithoutWords) })
    }
    default:
      return undefined
  }
}

function messageWithoutWords({ id, role, content, source }: Message): Json {
  const calls = content.filter(({ type }) => type === 'tool-call').map((call) => ({ ...call, arguments: '' }))
  const { kind, round = null, senderSessionId = null } = source
  return { id, role, content: calls, source: { kind, round, senderSessionId } }
}

/** A reply without the pieces that it was streamed in. Any other event is as it was. */
export function withoutStream(event: SessionEvent & { sourceEventSeqs?: number[] }): typeof event {
  if (event.type !== 'assistant/message') return event
  return {
    ...event,
    data: { ...(event.data as object), stream: [] },
    sourceEventSeqs: event.sourceEventSeqs?.slice(0, 1),
  }
}

/** Only the last step's tools can still be running. */
export function withoutFinishedTools(events: readonly SessionEvent[]): SessionEvent[] {
  const lastStep = events.findLastIndex(({ type }) => type === 'step/start')
  return events.filter(({ type }, at) => at > lastStep || !type.startsWith('tool/'))
}

/** The id of the message that an event holds, if it holds one. */
export function messageIdIn({ data }: Pick<SessionEvent, 'data'>): Json | undefined {
  const holder = data as { id?: Json; message?: { id?: Json } } | null
  return holder?.message?.id ?? holder?.id
}

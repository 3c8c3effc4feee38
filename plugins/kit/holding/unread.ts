// The messages that the model has not read yet. A hold knows them only by id, so their words are kept here.

import { deliveredBy, queuedBy } from '../host/adapter/event-shapes.ts'
import type { InboxTarget, SessionEvent, UserMessage } from '../host/dsh.ts'
import { isHoldNotice, type WaitingMessage } from './registry.ts'

export class Unread {
  /** Each as it last entered the inbox, attachments and all. */
  readonly #messages = new Map<string, { message: UserMessage; target: InboxTarget; shown?: WaitingMessage }>()

  record(event: SessionEvent): void {
    const queued = queuedBy(event)
    if (queued) {
      for (const message of queued.inserted)
        if (!isHoldNotice(message)) this.#messages.set(message.id, { message, target: queued.target })
    }
    this.#messages.delete(deliveredBy(event)?.id ?? '')
  }

  messages(ids: string[]): UserMessage[] {
    return ids.flatMap((id) => this.#messages.get(id)?.message ?? [])
  }

  /** As the page shows them. An unchanged message gives the same object each time, which makes views quick to compare. */
  shown(ids: string[]): WaitingMessage[] {
    return ids.flatMap((id) => {
      const unread = this.#messages.get(id)
      if (!unread) return []
      unread.shown ??= describe(unread.message, unread.target)
      return unread.shown
    })
  }
}

function describe({ id, content }: UserMessage, target: InboxTarget): WaitingMessage {
  const texts = content.filter(({ type }) => type === 'text').map(({ text }) => text)
  return { id, target, text: texts.join('\n'), attachments: content.length - texts.length }
}

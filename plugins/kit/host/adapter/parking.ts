// The messages that holding gives to a host. Their form depends on the host.

import { randomUUID } from 'node:crypto'
import type { Agent, UserMessage } from '../dsh.ts'

/** A message from a plugin. The wrong source kind for the log's format makes a session unreadable. */
export function noticeFor(agent: Agent, plugin: string, text: string, id: string = randomUUID()): UserMessage {
  const sender: UserMessage['source'] =
    agent.session.header.version < 4 ? { kind: 'plugin', plugin } : { kind: `plugin:${plugin}` }
  const source = { ...sender, form: 'notice', summary: [...text].slice(0, 60).join('') }
  return { id, role: 'user', content: [{ type: 'text', text }], source }
}

/**
 * Messages for a first step that adds nothing to the history. Hosts end a turn whose first step has
 * `length` 0, and read the messages by iterating. One that reads them otherwise shows `fallback`.
 */
export function emptyStep(fallback: UserMessage): UserMessage[] {
  return Object.assign([fallback], { *[Symbol.iterator]() {} })
}

// Puts a version away, and keeps it from running out of sight.

import { holds } from '../../kit/holding/registry.ts'
import { flush } from '../../kit/host/adapter/agents.ts'
import { archiveSession, isArchived } from '../../kit/host/adapter/archive.ts'
import { emptyInbox, putFirst, send, waitingIn } from '../../kit/host/adapter/inbox.ts'
import { senderOf } from '../../kit/host/adapter/senders.ts'
import type { Agent } from '../../kit/host/dsh.ts'
import type { Plugin } from '../../kit/host/plugin.ts'
import type { Move } from '../addon.d.ts'
import type { Versions } from './versions.ts'

/** Archives `from` and empties its inbox. What a person sent it during the move goes on to `to`. */
export async function retire(plugin: Plugin, from: Agent, to: Agent, move: Move): Promise<void> {
  const carried = new Set(move.messages.map(({ id }) => id))
  function passOnInbox(): void {
    const late = waitingIn(from).filter((message) => senderOf(message) === 'person' && !carried.has(message.id))
    for (const message of late) send(to, 'next-turn', message)
    emptyInbox(from)
  }

  holds.retire(from)
  passOnInbox()
  try {
    await flush(plugin.ctx, from.session)
    await archiveSession(plugin.ctx, from.id)
  } finally {
    passOnInbox()
  }
}

/** Not every host stops an archived agent, which a late notice from a subagent would wake. */
export function keepOldVersionsAsleep({ plugin, store }: Versions): void {
  const isOldVersion = (id: string) => store.status(id).then(({ hasVersions }) => hasVersions, Boolean)
  plugin.ctx.on('agent/pre-step', async ({ agent, messages }, next) => {
    if (!isArchived(plugin.ctx, agent.id) || !(await isOldVersion(agent.id))) return next()
    const typed = messages.filter((message) => senderOf(message) === 'person')
    putFirst(agent, 'next-turn', typed)
    return { kind: 'reject' }
  })
}

// Settles the moves that a crash cut off, so that each conversation has one visible session.

import { messageOf } from '../../kit/failure.ts'
import { openSession } from '../../kit/holding/open-session.ts'
import { holds } from '../../kit/holding/registry.ts'
import { flush } from '../../kit/host/adapter/agents.ts'
import { archivedSessions, archiveSession, isArchived } from '../../kit/host/adapter/archive.ts'
import { putFirst } from '../../kit/host/adapter/inbox.ts'
import { whenBooted } from '../../kit/host/adapter/other-plugins.ts'
import type { UserMessage } from '../../kit/host/dsh.ts'
import type { Move } from '../addon.d.ts'
import { retire } from './old-versions.ts'
import type { Versions } from './versions.ts'

export async function recover(versions: Versions): Promise<void> {
  const { plugin, store } = versions
  const interrupted = await store.interrupted([...archivedSessions(plugin.ctx)])
  // The plugin whose hold a move carries over may start after this one.
  if (interrupted.length > 0) await whenBooted(plugin.ctx)
  for (const { move, recovery } of interrupted) {
    try {
      await (recovery === 'complete' ? complete : undo)(versions, move)
    } catch (error) {
      plugin.warn(`could not settle the move from ${move.from} to ${move.to}: ${messageOf(error)}`)
    }
  }
}

async function undo({ plugin, store }: Versions, move: Move): Promise<void> {
  await archiveSession(plugin.ctx, move.to)
  await store.abandon(move.id)
}

/** The messages are left waiting in the queue: after a restart, nothing starts by itself. */
async function complete(versions: Versions, move: Move): Promise<void> {
  const { plugin, store } = versions
  await store.commit(move.id)
  const to = await openSession(plugin.ctx, move.to)
  const from = isArchived(plugin.ctx, move.from) ? undefined : await openSession(plugin.ctx, move.from)
  if (from) holds.carry(from, to)
  const missing = await store.missing({ log: await versions.readLog(move.to), messages: move.messages })
  putFirst(to, 'next-turn', missing as UserMessage[])
  await flush(plugin.ctx, to.session)
  if (from) await retire(plugin, from, to, move)
  await store.finish(move.id)
}

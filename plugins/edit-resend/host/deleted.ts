// Finds the versions whose sessions are gone. DSH deletes none itself, but people and other plugins do.

import { archivedSessions } from '../../kit/host/adapter/archive.ts'
import { isDeleted } from '../../kit/host/adapter/events.ts'
import { whenBooted } from '../../kit/host/adapter/other-plugins.ts'
import { storedSessionIds } from '../../kit/host/adapter/session-list.ts'
import type { Parts } from './edit-run.ts'
import type { Edits } from './edits.ts'

/** It lists every session of the home, which is slow. Call it only at the start, or when a session will not open. */
export async function findDeleted({ versions, pages }: Parts, edits: Edits): Promise<void> {
  const { ctx } = versions.plugin
  const sessions = await versions.store.sessions()
  if (sessions.length === 0) return
  await whenBooted(ctx)
  const stored = await storedSessionIds(ctx)
  const before = [...versions.deleted].join()
  versions.deleted.clear()
  // The host's list also leaves out a log that it can't read, so each missing one is checked.
  for (const id of sessions.filter((id) => !stored.has(id))) if (await isDeleted(ctx, id)) versions.deleted.add(id)
  if ([...versions.deleted].join() !== before) pages.versionsChanged()
  const hidden = { archived: [...archivedSessions(ctx)], deleted: [...versions.deleted] }
  for (const successor of await versions.store.successors(hidden)) await edits.showSuccessor(successor)
}

// Lists the host's sessions. It reads every stored session's header, so call it once and keep the result.

import type { Context } from '../dsh.ts'
import { useSeam } from '../health.ts'
import { callController, whenControllerStarted } from './controller.ts'
import { readSession } from './events.ts'
import { titleIn } from './titles.ts'

/** A blank session's log is tiny, so this many cost little to read. */
const BLANKS_TO_DOUBT = 20

interface Summary {
  sessionId: string
  updatedAt: number
  blank: boolean
  cwd?: string
  origin?: string
  projections?: { values: { title?: string | null } }
}

export interface ListedSession {
  sessionId: string
  /** Missing too when the host has not cached it. */
  title: string | null
  cwd: string | null
  updatedAt: number
  blank: boolean
  subagent: boolean
}

/** A side conversation belongs to another session's page, and the host lists it nowhere. */
export function isHidden({ origin }: { origin?: string }): boolean {
  return origin === 'side'
}

export async function storedSessionIds(ctx: Context): Promise<Set<string>> {
  const { items } = await callController<{ items: Summary[] }>(ctx, 'session list', 'list', {})
  return useSeam('session list', () => new Set(items.map(({ sessionId }) => sessionId)))
}

/** Every session that is not hidden: live, stored or archived. It wakes none. */
export async function listSessions(ctx: Context): Promise<ListedSession[]> {
  await whenControllerStarted(ctx)
  const { items } = await callController<{ items: Summary[] }>(ctx, 'session list', 'list', {})
  const shown = useSeam('session list', () => items.filter((item) => !isHidden(item)))
  const sessions = shown.map(({ sessionId, updatedAt, blank, cwd, origin, projections }) => ({
    sessionId,
    title: projections?.values.title ?? null,
    cwd: cwd ?? null,
    updatedAt,
    blank,
    subagent: origin === 'subagent',
  }))
  const blanks = sessions.filter(({ blank }) => blank).slice(0, BLANKS_TO_DOUBT)
  await Promise.allSettled(blanks.map((session) => correctBlank(ctx, session)))
  return sessions
}

/** Newer hosts list from a cache, which still calls a session blank if DSH closed during its first turn. */
async function correctBlank(ctx: Context, session: ListedSession): Promise<void> {
  const { events } = await readSession(ctx, session.sessionId)
  session.blank = !events.some(({ type }) => type === 'turn/start')
  session.title ??= titleIn(events) ?? null
}

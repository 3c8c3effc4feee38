// Gets a session's events from the host. Plugins never read log files, which a host may move.

import type { Context, Session, SessionEvent, SessionHeader } from '../dsh.ts'
import { absent, ignored, isRefusal, useSeam } from '../health.ts'
import { findSession } from './agents.ts'
import { whenStarted } from './other-plugins.ts'

export interface WholeLog {
  header: SessionHeader
  events: readonly SessionEvent[]
}

type Observation = { header: SessionHeader; events?: readonly SessionEvent[]; [Symbol.dispose]?(): void }

declare module '../dsh.ts' {
  interface HostServices {
    sessionQuery: {
      observeSession?(id: string, options: { projectionMode: 'none' }): Promise<Observation>
      readSession?(id: string): Promise<{ session: SessionHeader; events: SessionEvent[] }>
    }
  }
}

/** A host may wait for us before it opens a session, so a read that hangs must count as failed. */
const DEADLINE_MS = 30_000

/**
 * Calls `use` with every event of a live session, at a moment when none is missing, so that the
 * caller can go on from `session/event`. Gives a promise only if the host makes us wait.
 */
export function withEvents(
  ctx: Context,
  session: Session,
  use: (events: readonly SessionEvent[]) => void,
): Promise<void> | undefined {
  const events = eventsAtOnce(session)
  return events ? void use(events) : withEventsLater(ctx, session, use)
}

/** Reads without waiting. DSH has deprecated both ways to, but its oldest hosts do not wait for us to read. */
function eventsAtOnce(session: Session): readonly SessionEvent[] | undefined {
  const readable = session as { events?: unknown; snapshotEvents?(): unknown }
  try {
    const events = readable.events ?? readable.snapshotEvents?.()
    return Array.isArray(events) && events.length === session.seq ? events : undefined
  } catch {
    return undefined
  }
}

async function withEventsLater(ctx: Context, session: Session, use: (events: readonly SessionEvent[]) => void) {
  const meanwhile: SessionEvent[] = []
  const stop = ctx.on('session/event', (from, event) => from === session && meanwhile.push(event))
  try {
    const log = await useSeam('live events', () =>
      query(ctx, session.id).catch((error) => {
        if (findSession(ctx, session.id) === session) throw error
        return null
      }),
    )
    if (log === null || findSession(ctx, session.id) !== session)
      throw new Error(`the session ${session.id} has closed`)
    const { events } = log ?? absent('live events')
    const all = [...events, ...meanwhile.filter(({ seq }) => seq >= events.length)]
    if (all.length !== session.seq) ignored('live events', `it gave ${all.length} of ${session.seq} events`)
    use(all)
  } finally {
    stop()
  }
}

/** Reads a session, live or stored, without waking its agent. */
export async function readSession(ctx: Context, id: string): Promise<WholeLog> {
  const live = findSession(ctx, id)
  if (!live) return useSeam('stored events', async () => (await query(ctx, id)) ?? absent('stored events'))
  const log: WholeLog = { header: live.header, events: [] }
  await withEvents(ctx, live, (events) => Object.assign(log, { events }))
  return log
}

/** Gives nothing if the host has no way to read a session. */
async function query(ctx: Context, id: string): Promise<WholeLog | undefined> {
  const overdue = Promise.withResolvers<never>()
  const timer = setTimeout(() => overdue.reject(new Error(`no answer in ${DEADLINE_MS / 1000} s`)), DEADLINE_MS)
  async function read(): Promise<WholeLog | undefined> {
    // A host may open a session while it is still starting.
    if (!ctx.get('sessionQuery')) await whenStarted(ctx, 'sessionQuery')
    return (await observe(ctx, id)) ?? copy(ctx, id)
  }
  return Promise.race([read(), overdue.promise]).finally(() => clearTimeout(timer))
}

/** This way of reading is tried first because it copies nothing, and because 0.1.5 cannot read a stored fork in the other way. */
async function observe(ctx: Context, id: string): Promise<WholeLog | undefined> {
  try {
    const observation = await ctx.get('sessionQuery')?.observeSession?.(id, { projectionMode: 'none' })
    const { header, events } = observation ?? {}
    observation?.[Symbol.dispose]?.()
    return header && Array.isArray(events) ? { header, events } : undefined
  } catch (error) {
    if (isRefusal(error)) throw error
    return undefined
  }
}

async function copy(ctx: Context, id: string): Promise<WholeLog | undefined> {
  const read = await ctx.get('sessionQuery')?.readSession?.(id)
  return read && { header: read.session, events: read.events }
}

/** Whether the host says that there is no such session, as against one that it can't read. */
export function isDeleted(ctx: Context, id: string): Promise<boolean> {
  return readSession(ctx, id).then(
    () => false,
    (error) => /not.found$/i.test(error?.code ?? ''),
  )
}

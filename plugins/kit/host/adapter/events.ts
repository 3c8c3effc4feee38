// Gets a session's events from the host. Plugins never read log files, which a host may move.

import { Failure } from '../../failure.ts'
import type { Context, Session, SessionEvent, SessionHeader } from '../dsh.ts'

declare module '../dsh.ts' {
  interface HostServices {
    sessionQuery: { readSession(id: string): Promise<{ session: SessionHeader; events: SessionEvent[] }> }
  }
}

type Readable = Session & { events?: readonly SessionEvent[]; snapshotEvents?(): readonly SessionEvent[] }

/** Every event of a session that is in memory, without waiting. */
export function liveEvents(session: Readable): readonly SessionEvent[] {
  const events = session.events ?? session.snapshotEvents?.()
  if (!events) throw new Failure('host-unsupported', 'this DSH does not give plugins the events of a session', 501)
  return events
}

/** Reads a session, live or stored, without waking its agent. */
export async function readSession(
  ctx: Context,
  id: string,
): Promise<{ header: SessionHeader; events: readonly SessionEvent[] }> {
  const live = ctx.get('sessions')?.get(id)
  if (live) return { header: live.header, events: liveEvents(live) }
  const query = ctx.get('sessionQuery')
  if (!query) throw new Failure('host-unsupported', 'this DSH has no sessionQuery service', 501)
  const { session, events } = await query.readSession(id)
  return { header: session, events }
}

export function titleIn(events: readonly SessionEvent[]): string | undefined {
  const titled = events.findLast(({ type }) => type === 'session/title')
  return (titled?.data as { title?: string } | undefined)?.title
}

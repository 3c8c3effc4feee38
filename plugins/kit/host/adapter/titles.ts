// The name that the sidebar gives a session.

import type { Context, Session, SessionEvent } from '../dsh.ts'
import { trySeam, useSeam } from '../health.ts'

declare module '../dsh.ts' {
  interface HostServices {
    sessionProjectionCache: { write(session: Session): Promise<void> }
    sessionTitle: {
      get(session: Session): { title: string } | undefined
      rename(session: Session, title: string): unknown
    }
  }
}

export function titleOf(ctx: Context, session: Session): string | undefined {
  return trySeam('sessionTitle', () => ctx.get('sessionTitle')?.get(session)?.title)
}

/** As if the person had renamed it, so the host makes no title of its own afterwards. */
export function setTitle(ctx: Context, session: Session, title: string): void {
  trySeam('sessionTitle', () => ctx.get('sessionTitle')?.rename(session, title))
}

export function titleIn(events: readonly SessionEvent[]): string | undefined {
  const titled = events.findLast(({ type }) => type === 'session/title')
  return (titled?.data as { title?: string } | undefined)?.title
}

export function onTitleChange(ctx: Context, listener: (sessionId: string) => void): void {
  ctx.on('session/event', (session, { type }) => type === 'session/title' && listener(session.id))
}

/** After a restart the sidebar reads a cache, which a host writes by itself only when a turn ends. */
export async function saveListing(ctx: Context, session: Session): Promise<void> {
  await useSeam('list cache', async () => ctx.get('sessionProjectionCache')?.write(session)).catch(() => {})
}

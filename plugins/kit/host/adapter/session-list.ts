// Lists the host's sessions. It reads every stored session's header, so call it once and keep the result.

import type { Context } from '../dsh.ts'
import { callController } from './controller.ts'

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

/** Every session, live, stored or archived. It wakes none. */
export async function listSessions(ctx: Context): Promise<ListedSession[]> {
  const { items } = await callController<{ items: Summary[] }>(ctx, 'list', {})
  return items.map(({ sessionId, updatedAt, blank, cwd, origin, projections }) => ({
    sessionId,
    title: projections?.values.title ?? null,
    cwd: cwd ?? null,
    updatedAt,
    blank,
    subagent: origin === 'subagent',
  }))
}

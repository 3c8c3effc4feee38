// What the page's routes answer.

import type { Ending, Impact, Pager, Status } from './addon.d.ts'

export interface SessionState extends Omit<Status, 'hasVersions'> {
  pagers: Pager[]
  isSubagent: boolean
  hasReply: boolean
  /** Whether a new version would be paused. */
  paused: boolean
  /** The session that the conversation has gone to. */
  movedTo: string | null
  importFailures: string[]
}

/** Nothing has changed. The same request, confirmed, ends this work and has this impact. */
export interface Question {
  ends: Ending[]
  impact?: Impact
}

export type Outcome = { kind: 'moved'; sessionId: string; queuedTurns: number } | ({ kind: 'ask' } & Question)

// What the page's routes answer.

import type { Ending, Pager, Status } from './addon.d.ts'

export interface SessionState extends Omit<Status, 'hasVersions'> {
  pagers: Pager[]
  /** Whether a new version would be paused. */
  paused: boolean
  importFailures: string[]
}

export type Outcome =
  | { kind: 'moved'; sessionId: string; queuedTurns: number }
  /** Nothing has changed. The same wish, confirmed, ends this work. */
  | { kind: 'ask'; ends: Ending[] }

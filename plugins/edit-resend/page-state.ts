// What the page's routes answer.

import type { Ending, FilesState, FilesTarget, Impact, Pager, SettledFiles, Status } from './addon.d.ts'

export interface SessionState extends Omit<Status, 'hasVersions'> {
  pagers: Pager[]
  isSubagent: boolean
  hasReply: boolean
  /** Whether a new version would be paused. */
  paused: boolean
  /** The session that the conversation has gone to. */
  movedTo: string | null
  importFailures: string[]
  /** With the cause, if the restore of the edit that made this session failed. */
  files: FilesState & { failure: string | null }
}

/** Nothing has changed. The same request, confirmed, ends this work and has this impact. */
export interface Question {
  ends: Ending[]
  impact?: Impact
  /** Where to ask for the files that it drops, unless the request has said what to do with them. */
  files?: { sessionId: string; target: FilesTarget }
}

export interface Moved {
  kind: 'moved'
  sessionId: string
  queuedTurns: number
  /** What its restore did, or why that failed. */
  files?: SettledFiles | { filesError: string } | undefined
}

export type Outcome = Moved | ({ kind: 'ask' } & Question)

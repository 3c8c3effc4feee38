// What the page's routes answer.

import type { EditQuestion, FilesState, Pager, RestoredFiles, Status } from './addon.d.ts'

export interface SessionState extends Omit<Status, 'hasVersions'> {
  pagers: Pager[]
  isSubagent: boolean
  hasReply: boolean
  /** Whether a new version would be paused. */
  paused: boolean
  /** The session that the conversation has gone to. */
  movedTo: string | null
  importFailures: string[]
  /** `failure` is the cause, if the edit that made this session could not restore its files. */
  files: FilesState & { failure: string | null }
}

export type Question = EditQuestion

export interface Moved {
  kind: 'moved'
  sessionId: string
  queuedTurns: number
  /** What its restore did, or why that failed. */
  files?: RestoredFiles | { filesError: string } | undefined
}

export type Outcome = Moved | ({ kind: 'ask' } & Question)

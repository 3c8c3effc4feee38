// What the host half tells the page.

import type { Closing } from '../kit/holding/closing-text.ts'
import type { WaitingMessage } from '../kit/holding/registry.ts'
import type { PauseState } from './addon.d.ts'

export const ROUTES = {
  session: '/api/pause/session',
  status: '/api/pause/status',
  command: '/api/pause/command',
  remove: '/api/pause/remove',
  pauseAll: '/api/pause/pause-all',
  resumeAll: '/api/pause/resume-all',
}

export interface SessionPause {
  state: PauseState
  /** Whether `/pause-all` holds it. */
  byPauseAll: boolean
  /** What the other holders say, one sentence each. */
  otherHolds: string[]
  waiting: WaitingMessage[]
  /** The failure that left work waiting, in the host's words. */
  failure: string | null
  subagents: number
}

export interface PauseStatus extends Closing {
  pauseAll: boolean
  /** Why the stored `/pause-all` could not be read. */
  problem: string | null
}

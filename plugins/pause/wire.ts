// What the host half tells the page.

import type { Closing } from '../kit/holding/closing-text.ts'
import type { WaitingMessage } from '../kit/holding/registry.ts'
import type { Outage, PauseState } from './addon.d.ts'

export const ROUTES = {
  session: '/api/pause/session',
  status: '/api/pause/status',
  command: '/api/pause/command',
  remove: '/api/pause/remove',
  resumeAlike: '/api/pause/resume-alike',
  stopTask: '/api/pause/stop-task',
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
  outage: SessionOutage | null
  /** Whether DSH went down in the middle of its task. */
  interrupted: boolean
  subagents: number
}

export interface SessionOutage extends Outage {
  /** Null if only the person starts it. It is not a time of day, since the page may have another clock. */
  nextTryInMs: number | null
  /** How many other sessions wait for the person for the same cause. */
  alike: number
}

export interface PauseStatus extends Closing {
  pauseAll: boolean
  /** Why the stored `/pause-all` could not be read. */
  problem: string | null
}

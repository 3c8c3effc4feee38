// What the host half tells the page.

import type { WaitingMessage } from '../kit/holding/registry.ts'
import type { CloseRisk, PauseState } from './addon.d.ts'

export const ROUTES = {
  session: '/api/pause/session',
  status: '/api/pause/status',
  command: '/api/pause/command',
  remove: '/api/pause/remove',
}

export interface SessionPause {
  state: PauseState
  /** Whether `/pause-all` holds it. */
  byPauseAll: boolean
  /** What the other holders say, one sentence each. */
  otherHolds: string[]
  waiting: WaitingMessage[]
  subagents: number
}

export interface PauseStatus {
  pauseAll: boolean
  safeToClose: boolean
  /** The sessions that make closing unsafe. */
  unsafe: { sessionId: string; title: string; risk: CloseRisk }[]
  /** Why the stored `/pause-all` could not be read. */
  problem: string | null
}

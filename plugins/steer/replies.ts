// What the routes answer with.

import type { Alert, Receipt, SessionRow, Signal, Words } from './addon.d.ts'

export interface HoldReport {
  /** What its holders say, such as when work goes on. */
  notes: Words[]
  /** What its holders offer to do. `POST act` does it. */
  actions: { holder: string; label: Words }[]
}

export type ListedRow = SessionRow & HoldReport

export interface SessionsReply {
  sessions: ListedRow[]
  /** The host's clock, which a remote browser's may differ from. */
  now: number
}

export interface SignalReply {
  signal: Signal
  /** How many sessions need a person. */
  needing: number
}

export interface AlertsReply {
  alerts: Alert[]
  /** Pass it as `seen` in the next request, which is then answered only when the alerts have changed. */
  revision: string
}

export interface ReceiptsReply {
  receipts: Receipt[]
}

export interface ReceiptReply {
  ok: true
  receipt: Receipt
}

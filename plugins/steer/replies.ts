// What the routes answer with.

import type { Receipt, SessionRow, Signal } from './addon.d.ts'

export interface SessionsReply {
  sessions: SessionRow[]
  /** The host's clock, which a remote browser's may differ from. */
  now: number
}

export interface SignalReply {
  signal: Signal
}

export interface ReceiptsReply {
  receipts: Receipt[]
}

export interface ReceiptReply {
  ok: true
  receipt: Receipt
}

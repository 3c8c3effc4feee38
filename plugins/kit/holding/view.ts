// Hands a session's view to a rule in Rust.

import type { HoldState } from './addon.d.ts'
import type { HoldView } from './registry.ts'

/** Rules have no use for the words of the messages, so only their ids cross. */
export function toState({ waiting, outage = null, interrupted = false, ...view }: HoldView): HoldState {
  return { ...view, outage, interrupted, waiting: waiting.map(({ id }) => id) }
}

// Hands a session's view to a rule in Rust.

import type { HoldState } from './addon.d.ts'
import type { HoldView } from './registry.ts'

/** Rules have no use for the words of the messages, so only their ids cross. */
export function toState({ waiting, ...view }: HoldView): HoldState {
  return { ...view, waiting: waiting.map(({ id }) => id) }
}

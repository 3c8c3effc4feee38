// Tells who sent a message, by the source that each host gives it.

import type { UserMessage } from '../dsh.ts'

/** Gives nothing for the rest: subagents' reports, jobs, and plugins' notices. */
export function senderOf({ source }: UserMessage): 'person' | 'schedule' | 'goal' | undefined {
  // `im` is a person who writes from a chat app.
  if (source.kind === 'user' || source.kind === 'im') return 'person'
  if (source.kind === 'goal') return 'goal'
  return source.kind === 'schedule' || source.plugin === 'schedule' ? 'schedule' : undefined
}

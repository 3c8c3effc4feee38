// Says how a session's pause stands, for the strip and the commands alike.

import { type Language, TEXT } from './text.ts'
import type { SessionPause } from './wire.ts'

/** A headline, and then what the person can do about a setback. */
export function describeState(language: Language, { state, outage, interrupted }: SessionPause): string[] {
  const text = TEXT[language]
  if (!outage && !interrupted) return [text.states[state]]
  const sentences = state === 'waiting' ? [] : [text.states[state]]
  if (!outage) return [...sentences, text.interrupted, text.interruptedAdvice]
  const { cause, provider, nextTryInMs } = outage
  const advice = cause === 'balance' || cause === 'key' ? text.advice[cause] : text.advice.notTried
  return [...sentences, text.causes[cause](provider), ...(nextTryInMs === null ? [advice] : [])]
}

export function describeNextTry(language: Language, inMs: number): string {
  const seconds = Math.ceil(inMs / 1000)
  if (seconds <= 0) return TEXT[language].awaitsTurn
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60]
  const [first, ...rest] = [...(hours > 0 ? [hours] : []), minutes, seconds % 60]
  return TEXT[language].nextTry([first, ...rest.map((part) => String(part).padStart(2, '0'))].join(':'))
}

// Keeps the record of which seams have failed. The kit is compiled into each bundle, so this is one plugin's.

import { Failure, messageOf } from '../failure.ts'
import { whyItIsOff } from '../seam-text.ts'
import { type Feature, SEAMS, type Seam, type SeamFailure } from '../seams.ts'

const failures = new Map<Seam, SeamFailure>()
let onChange: (failure?: SeamFailure) => void = () => {}

/** Starts a clean record. `listener` is given each new failure, and nothing when one is over. */
export function watchHealth(listener: typeof onChange): void {
  failures.clear()
  onChange = listener
}

export function seamFailures(): SeamFailure[] {
  return [...failures.values()]
}

/** Whether a seam that the feature needs has failed in a way that the next use won't mend. */
export function hasFailed(feature: Feature): boolean {
  if (failures.size === 0) return false
  return seamFailures().some(
    ({ seam, how }) => SEAMS[seam].features.includes(feature) && !(SEAMS[seam].isRetried && how === 'threw'),
  )
}

/** Records a failure, and gives the error to throw for it. */
export function seamFailed(failure: SeamFailure): Failure {
  if (failures.get(failure.seam)?.how !== failure.how) {
    failures.set(failure.seam, failure)
    onChange(failure)
  }
  return seamError(failure)
}

export function seamError(failure: SeamFailure): Failure {
  return new Failure('host-unsupported', whyItIsOff('en', failure), 501)
}

export function seamWorked(seam: Seam): void {
  if (SEAMS[seam].isRetried && failures.delete(seam)) onChange()
}

export function absent(seam: Seam): never {
  throw seamFailed({ seam, how: 'absent' })
}

export function ignored(seam: Seam, cause?: string): never {
  throw seamFailed({ seam, how: 'ignored', cause })
}

/** Calls the host, and notes how it went. Every call that the adapter makes passes through here. */
export function useSeam<Value>(seam: Seam, call: () => Value): Value {
  function worked<Result>(result: Result): Result {
    // A call that was ignored returns too.
    if (failures.get(seam)?.how !== 'ignored') seamWorked(seam)
    return result
  }
  function threw(error: unknown): never {
    if (error instanceof Failure || (SEAMS[seam].isRetried && isRefusal(error))) throw error
    throw seamFailed({ seam, how: 'threw', cause: messageOf(error) })
  }
  try {
    const value = call()
    return value instanceof Promise ? (value.then(worked, threw) as Value) : worked(value)
  } catch (error) {
    return threw(error)
  }
}

/** For a call that the rest of the plugin can do without. Its failure is recorded, and gives nothing. */
export function trySeam<Value>(seam: Seam, call: () => Value): Value | undefined {
  try {
    return useSeam(seam, call)
  } catch {
    return undefined
  }
}

/**
 * Whether a working host has said no, as to an unknown session or on a full disk. Such an error has a
 * code or a class of its own, which JavaScript's errors for a call that no longer fits have not.
 */
export function isRefusal(error: unknown): boolean {
  if (!(error instanceof Error)) return false
  const isPlain = /^(|Type|Range|Reference|Syntax)Error$/.test(error.name)
  return !isPlain || typeof (error as { code?: unknown }).code === 'string'
}

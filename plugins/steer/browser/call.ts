// What the panel's two text boxes and their buttons share.

import { type KeyboardEvent, type MouseEvent, useRef, useState } from 'react'
import { isImeKey } from '../../kit/browser/ime.ts'
import { post } from '../../kit/browser/request.ts'
import type { Failure } from '../../kit/failure.ts'

export const SESSIONS = '/api/steer/sessions'
export const SIGNAL = '/api/steer/signal'

export interface Call {
  /** Why the last call failed. */
  failure: Failure | undefined
  /** Posts to a route under `/api/steer/`. While one is under way, a second does nothing. */
  run(route: string, body: object, onDone?: (failure: Failure | undefined) => void): Promise<void>
}

export function useCall(): Call {
  const [failure, setFailure] = useState<Failure>()
  const isBusy = useRef(false)
  return {
    failure,
    async run(route, body, onDone) {
      if (isBusy.current) return
      isBusy.current = true
      const outcome = await post(`/api/steer/${route}`, body).then(
        () => undefined,
        (error: Failure) => error,
      )
      isBusy.current = false
      setFailure(outcome)
      onDone?.(outcome)
    },
  }
}

/** By the second click of a double click, another button may have taken this one's place. */
export function onFirstClick(act: () => unknown): (event: MouseEvent) => void {
  return ({ detail }) => void (detail <= 1 && act())
}

/** Enter submits. With Shift it makes a new line, and in an input method it confirms a candidate. */
export function submitOnEnter(event: KeyboardEvent, submit: () => void): void {
  if (event.key !== 'Enter' || event.shiftKey || isImeKey(event)) return
  event.preventDefault()
  submit()
}

// One session's pause, as the button and the strip share it.

import type { MouseEvent } from 'react'
import { onHostChange } from '../../kit/browser/host-state.ts'
import { useRemote } from '../../kit/browser/remote.ts'
import { post } from '../../kit/browser/request.ts'
import { sharedState, useShared } from '../../kit/browser/shared-state.ts'
import { useLanguage } from '../../kit/browser/text.ts'
import type { Failure } from '../../kit/failure.ts'
import { ROUTES, type SessionPause } from '../wire.ts'

/** These refusals mean that another tab or an earlier click got there first, so they are not shown as failures. */
const NOTHING_TO_DO = ['already-paused', 'already-requested', 'not-requested', 'not-paused']

const failures = sharedState<Record<string, Failure | undefined>>({})

/** Gives `undefined` until the host has answered, and for a session that it cannot load. */
export function usePause(sessionId: string | undefined): SessionPause | undefined {
  const language = useLanguage()
  const path = sessionId && `${ROUTES.session}?${new URLSearchParams({ sessionId, language })}`
  return useRemote<{ pause: SessionPause | null }>(path).value?.pause ?? undefined
}

/** Why the person's last action in this session failed. */
export function useFailure(sessionId: string): Failure | undefined {
  return useShared(failures, (all) => all[sessionId])
}

/** A click handler. The second click of a double click is ignored, since the button may mean the opposite by then. */
export function acting(sessionId: string, path: string, body: object): (click: MouseEvent) => void {
  return ({ detail }) => {
    if (detail > 1) return
    dismissFailure(sessionId)
    post(path, { sessionId, ...body }).catch((failure: Failure) => {
      if (!NOTHING_TO_DO.includes(failure.code)) failures.set({ ...failures.get(), [sessionId]: failure })
    })
  }
}

export function dismissFailure(sessionId: string): void {
  failures.set({ ...failures.get(), [sessionId]: undefined })
}

/** Clears each "DSH is not answering" failure once the host half is heard from again. */
export function dismissFailuresOnReconnect(): () => void {
  return onHostChange(() => {
    const isConnectionFailure = (failure?: Failure) => failure?.code === 'unreachable' || failure?.code === 'refused'
    for (const [sessionId, failure] of Object.entries(failures.get()))
      if (isConnectionFailure(failure)) dismissFailure(sessionId)
  })
}

// Which sessions the person can see, in this tab or in another.

import { useEffect, useSyncExternalStore } from 'react'
import type { SessionSlotProps } from '../../kit/browser/dsh.ts'
import { sharedState, useShared } from '../../kit/browser/shared-state.ts'

const LOCK_PREFIX = 'dsh-bridle-steer.v1:on-screen:'

const shownHere = sharedState<readonly string[]>([])

/** The sessions that this tab shows. A hidden tab shows none. */
export function useOnScreen(): readonly string[] {
  return useShared(shownHere, (ids) => ids)
}

export async function isOnAnyScreen(sessionId: string): Promise<boolean> {
  const { held = [] } = (await navigator.locks?.query()) ?? {}
  return held.some(({ name }) => name === LOCK_PREFIX + sessionId)
}

export function useIsVisible(): boolean {
  return useSyncExternalStore(onVisibilityChange, () => !document.hidden)
}

/** It draws nothing. It holds a lock for other tabs to see, which the browser frees if this one crashes. */
export function OnScreenMark({ sessionId }: SessionSlotProps): null {
  const isVisible = useIsVisible()
  useEffect(() => {
    if (!isVisible) return
    const hidden = Promise.withResolvers<void>()
    navigator.locks?.request(LOCK_PREFIX + sessionId, { mode: 'shared' }, () => hidden.promise).catch(() => {})
    shownHere.set([...shownHere.get(), sessionId])
    return () => {
      hidden.resolve()
      shownHere.set(shownHere.get().toSpliced(shownHere.get().indexOf(sessionId), 1))
    }
  }, [sessionId, isVisible])
  return null
}

function onVisibilityChange(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener)
  return () => document.removeEventListener('visibilitychange', listener)
}

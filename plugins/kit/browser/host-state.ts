// What the page last heard from this bundle's host half.

import { useSyncExternalStore } from 'react'
import type { PluginState } from '../changes.ts'
import { subscribeToPlugin } from './change-feed.ts'

const listeners = new Set<() => void>()
let state: PluginState | undefined

export function followHostHalf(name: string): () => void {
  return subscribeToPlugin(name, (next) => {
    state = next
    for (const listener of listeners) listener()
  })
}

/** Calls `listener` each time that the host half calls `changed()`, starts or stops. */
export function onHostChange(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

export function isHostHalfOn(): boolean {
  return state !== undefined && state.off === undefined
}

export function useIsHostHalfOn(): boolean {
  return useSyncExternalStore(onHostChange, isHostHalfOn)
}

export function useOffReason(): string | undefined {
  return useSyncExternalStore(onHostChange, () => state?.off)
}

// What the page last heard from this bundle's host half.

import type { Health, PluginState } from '../changes.ts'
import { subscribeToPlugin } from './change-feed.ts'
import { sharedState, useShared } from './shared-state.ts'

const state = sharedState<PluginState | undefined>(undefined)

export function followHostHalf(name: string): () => void {
  return subscribeToPlugin(name, state.set)
}

/** Calls `listener` each time that the host half calls `changed()`, starts or stops. */
export function onHostChange(listener: () => void): () => void {
  return state.subscribe(listener)
}

export function isHostHalfOn(): boolean {
  const heard = state.get()
  return heard !== undefined && heard.off === undefined
}

export function useIsHostHalfOn(): boolean {
  return useShared(state, isHostHalfOn)
}

export function useHealth(): Health {
  return useShared(state, (heard) => heard) ?? {}
}

// State that components in different slots share, since they have no common parent.

import { useSyncExternalStore } from 'react'

export interface SharedState<Value> {
  get(): Value
  set(value: Value): void
  subscribe(listener: () => void): () => void
}

export function sharedState<Value>(initial: Value): SharedState<Value> {
  let current = initial
  const listeners = new Set<() => void>()
  return {
    get: () => current,
    set(value) {
      current = value
      for (const listener of listeners) listener()
    },
    subscribe(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
  }
}

export function useShared<Value, Part>(state: SharedState<Value>, select: (value: Value) => Part): Part {
  return useSyncExternalStore(state.subscribe, () => select(state.get()))
}

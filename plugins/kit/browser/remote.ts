// Keeps a component in step with a GET route. Components that ask for one path share one request.

import { useCallback, useSyncExternalStore } from 'react'
import type { Failure } from '../failure.ts'
import { isHostHalfOn, onHostChange } from './host-state.ts'
import { get } from './request.ts'

export interface Remote<Value> {
  /** The last good answer. It stays through a failed refresh. */
  value?: Value
  failure?: Failure
}

interface Watch {
  remote: Remote<unknown>
  listeners: Set<() => void>
  refresh(): void
  stop(): void
}

const NOTHING_YET: Remote<never> = {}
const watches = new Map<string, Watch>()

/** Fetches `path` now and whenever the host half changes. With no path it fetches nothing. */
export function useRemote<Value>(path: string | undefined): Remote<Value> {
  const subscribe = useCallback((listener: () => void) => (path ? watchPath(path, listener) : () => {}), [path])
  return useSyncExternalStore(subscribe, () => (watches.get(path ?? '')?.remote ?? NOTHING_YET) as Remote<Value>)
}

/** Fetches `path` again, for an answer that grows old with no change in the host half. */
export function refreshRemote(path: string): void {
  watches.get(path)?.refresh()
}

function watchPath(path: string, listener: () => void): () => void {
  const watch = watches.get(path) ?? startWatch(path)
  watches.set(path, watch)
  watch.listeners.add(listener)
  return () => {
    watch.listeners.delete(listener)
    if (watch.listeners.size > 0) return
    watch.stop()
    watches.delete(path)
  }
}

function startWatch(path: string): Watch {
  let isFetching = false
  let isStale = false

  // One request at a time, so that an older answer never replaces a newer one.
  async function refresh(): Promise<void> {
    isStale = true
    if (isFetching) return
    isFetching = true
    while (isStale && isHostHalfOn()) {
      isStale = false
      watch.remote = await get(path).then(
        (value) => ({ value }),
        (failure: Failure) => ({ ...watch.remote, failure }),
      )
      for (const listener of watch.listeners) listener()
    }
    isFetching = false
  }

  const watch: Watch = { remote: NOTHING_YET, listeners: new Set(), refresh, stop: onHostChange(refresh) }
  void refresh()
  return watch
}

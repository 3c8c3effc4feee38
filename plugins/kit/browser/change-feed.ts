// The page's end of the long poll that `../changes.ts` describes. The first bundle to load runs it.

import { CHANGES_KEY, type Changes, changesPath, type PluginState } from '../changes.ts'
import { get } from './request.ts'

/** Gets `undefined` while the plugin is disabled. */
type Listener = (state: PluginState | undefined) => void

interface SharedFeed {
  subscribe(name: string, listener: Listener): () => void
}

/** Keeps a busy agent from making the page fetch without a break. */
const REST_MS = 40
const MAX_RETRY_MS = 4000

export function subscribeToPlugin(name: string, listener: Listener): () => void {
  const shared = globalThis as { [CHANGES_KEY]?: SharedFeed }
  shared[CHANGES_KEY] ??= createFeed()
  return shared[CHANGES_KEY].subscribe(name, listener)
}

function createFeed(): SharedFeed {
  const listeners = new Map<Listener, string>()
  let latest: Changes | undefined
  let polling: AbortController | undefined

  async function poll(signal: AbortSignal): Promise<void> {
    for (let failures = 0; !signal.aborted; ) {
      // Any plugin's route reports the changes of all. A disabled plugin has no route, so after a failure the next is tried.
      const names = [...listeners.values()]
      const enabled = failures === 0 ? names.find((name) => latest?.plugins[name]) : undefined
      const path = changesPath(enabled ?? names[failures % names.length] ?? '')
      try {
        publish(await get<Changes>(`${path}?seen=${latest?.revision ?? ''}`, signal))
        failures = 0
      } catch {
        failures += 1
      }
      await new Promise((resolve) => setTimeout(resolve, Math.min(REST_MS * 2 ** failures, MAX_RETRY_MS)))
    }
  }

  function publish(changes: Changes): void {
    const before = latest
    latest = changes
    for (const [listener, name] of listeners) {
      if (before?.plugins[name]?.revision !== changes.plugins[name]?.revision) listener(changes.plugins[name])
    }
  }

  function pollWhileSeen(): void {
    if (listeners.size === 0 || document.hidden) {
      polling?.abort()
      polling = undefined
    } else if (!polling) {
      polling = new AbortController()
      void poll(polling.signal)
    }
  }

  return {
    subscribe(name, listener) {
      listeners.set(listener, name)
      document.addEventListener('visibilitychange', pollWhileSeen)
      if (latest) listener(latest.plugins[name])
      pollWhileSeen()
      return () => {
        listeners.delete(listener)
        if (listeners.size === 0) document.removeEventListener('visibilitychange', pollWhileSeen)
        pollWhileSeen()
      }
    },
  }
}

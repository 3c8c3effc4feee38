// The host's end of the long poll that `../changes.ts` describes.

import { randomUUID } from 'node:crypto'
import { CHANGES_KEY, type Changes, changesPath } from '../changes.ts'
import type { Context } from './dsh.ts'
import { addRoutes } from './routes.ts'

interface SharedFeed extends Changes {
  waiting: Set<() => void>
  lastPollAt: number
}

/** A page asks again as soon as it is answered, so a longer silence means that it is gone or hidden. */
const POLL_GAP_MS = 2000

export interface ChangeFeed {
  /** Tells every visible page to fetch this plugin's state again. */
  changed(): void
  setOff(reason: string | undefined): void
  isWatched(): boolean
}

export function openChangeFeed(ctx: Context, name: string): ChangeFeed {
  const feed = sharedFeed()
  const state: Changes['plugins'][string] = { revision: randomUUID() }

  function changed(): void {
    state.revision = feed.revision = randomUUID()
    for (const wake of feed.waiting) wake()
  }

  ctx.effect(() => {
    feed.plugins[name] = state
    changed()
    return () => {
      if (feed.plugins[name] === state) delete feed.plugins[name]
      changed()
    }
  })

  addRoutes(ctx, {
    [changesPath(name)]: {
      async GET({ query, signal }): Promise<Changes> {
        if (query.get('seen') === feed.revision) await nextChange(feed, signal)
        if (!signal.aborted) feed.lastPollAt = performance.now()
        return { revision: feed.revision, plugins: feed.plugins }
      },
    },
  })

  return {
    changed,
    setOff(reason) {
      if (reason === undefined) delete state.off
      else state.off = reason
      changed()
    },
    isWatched: () => feed.waiting.size > 0 || performance.now() - feed.lastPollAt < POLL_GAP_MS,
  }
}

function sharedFeed(): SharedFeed {
  const shared = globalThis as { [CHANGES_KEY]?: SharedFeed }
  shared[CHANGES_KEY] ??= { revision: '', plugins: {}, waiting: new Set(), lastPollAt: -Infinity }
  return shared[CHANGES_KEY]
}

function nextChange(feed: SharedFeed, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      feed.waiting.delete(wake)
      // Changes come in bursts; one answer covers all that happen before the loop turns.
      setImmediate(resolve)
    }
    feed.waiting.add(wake)
    if (signal.aborted) wake()
    else signal.addEventListener('abort', wake, { once: true })
  })
}

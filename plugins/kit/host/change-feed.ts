// The host's end of the long poll that `../changes.ts` describes.

import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import { CHANGES_KEY, type Changes, changesPath, type Health, type Outdated, type PageSeamNews } from '../changes.ts'
import { Failure } from '../failure.ts'
import { describeOutdated } from '../outdated-text.ts'
import { SEAMS } from '../seams.ts'
import type { Context } from './dsh.ts'
import { seamFailed, seamWorked } from './health.ts'
import { compareReleases, thisRelease } from './release.ts'
import { addRoutes } from './routes.ts'

interface SharedFeed extends Changes {
  waiting: Set<() => void>
}

const MAX_CAUSE_LENGTH = 300

export interface ChangeFeed {
  /** Tells every visible page to fetch this plugin's state again. */
  changed(): void
  setHealth(health: Health): void
}

export function openChangeFeed(ctx: Context, name: string): ChangeFeed {
  const feed = sharedFeed()
  const state: Changes['plugins'][string] = { revision: randomUUID(), release: thisRelease() }

  function changed(): void {
    state.revision = feed.revision = randomUUID()
    for (const wake of feed.waiting) wake()
  }

  /** Runs at every change to the feed, since that is also how a plugin joins it or leaves it. */
  function lookForOutdated(): void {
    const outdated = outdatedIn(feed, name)
    if (isDeepStrictEqual(outdated, state.outdated)) return
    state.outdated = outdated
    state.revision = randomUUID()
    if (outdated) console.error(`dsh-bridle-${name}: ${describeOutdated('en', outdated).join(' ')}`)
  }

  ctx.effect(() => {
    feed.plugins[name] = state
    feed.waiting.add(lookForOutdated)
    changed()
    return () => {
      feed.waiting.delete(lookForOutdated)
      if (feed.plugins[name] === state) delete feed.plugins[name]
      changed()
    }
  })

  addRoutes(ctx, {
    [changesPath(name)]: {
      async GET({ query, signal }): Promise<Changes> {
        if (query.get('seen') === feed.revision) await nextChange(feed, signal)
        return { revision: feed.revision, plugins: feed.plugins }
      },
      POST: ({ body }) => takePageNews(body as PageSeamNews | null),
    },
  })

  return {
    changed,
    setHealth(health) {
      Object.assign(state, health)
      changed()
    },
  }
}

/** Gives nothing unless `speaker` was the first of the newest release to start. */
function outdatedIn({ plugins }: Changes, speaker: string): Outdated | undefined {
  const release = thisRelease()
  const all = Object.keys(plugins)
  const order = (name: string) => compareReleases(plugins[name]?.release, release)
  const names = all.filter((name) => order(name) < 0).sort()
  const speaks = all.find((name) => order(name) === 0) === speaker && !all.some((name) => order(name) > 0)
  return names.length > 0 && speaks ? { names, release } : undefined
}

/** The terminal and every other tab then say it too. */
function takePageNews(news: PageSeamNews | null): void {
  if (!news || !SEAMS[news.seam]?.isInPage) throw new Failure('invalid-input', 'seam must name a seam of the page')
  const { seam, how, cause } = news
  // Control characters would be commands to the terminal.
  const printable =
    cause &&
    String(cause)
      .slice(0, MAX_CAUSE_LENGTH)
      .replace(/\p{Cc}/gu, ' ')
  if (how) seamFailed({ seam, how: how === 'absent' ? how : 'threw', cause: printable })
  else seamWorked(seam)
}

function sharedFeed(): SharedFeed {
  const shared = globalThis as { [CHANGES_KEY]?: SharedFeed }
  shared[CHANGES_KEY] ??= { revision: '', plugins: {}, waiting: new Set() }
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

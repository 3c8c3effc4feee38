// Follows the host's alerts, even from a hidden tab. A browser allows six connections to a host, so
// one tab asks, under a lock, and tells the others. That tab alone notifies.

import { get } from '../../kit/browser/request.ts'
import type { Alert } from '../addon.d.ts'
import type { AlertsReply } from '../replies.ts'

const NAME = 'dsh-bridle-steer.v1:alerts'
const HELLO = 'hello'
const MAX_RETRY_MS = 4000
/** A page that came over plain HTTP from another machine has no locks, so it holds no connection open. */
const UNLOCKED_REST_MS = 5000

export interface Heard {
  alerts: Alert[]
  isConnected: boolean
}

interface Listeners {
  /** Called in every tab. */
  onHeard(heard: Heard): void
  /** Called in one tab, once for each alert that comes while a page is open. */
  onNews(alert: Alert): void
}

export function keyOf({ sessionId, state, since }: Alert): string {
  return `${sessionId}:${state}:${since}`
}

export function followAlerts({ onHeard, onNews }: Listeners): () => void {
  const stop = new AbortController()
  const { signal } = stop
  const tabs = new BroadcastChannel(NAME)
  let latest: Heard | undefined
  let isAsking = false

  function take(heard: Heard): void {
    latest = heard
    onHeard(heard)
  }

  async function ask(): Promise<void> {
    isAsking = true
    for (let seen = '', failures = 0; !signal.aborted; ) {
      const reply = await get<AlertsReply>(`/api/steer/alerts?seen=${seen}`, signal).catch(() => undefined)
      if (signal.aborted) return
      const known = latest && new Set(latest.alerts.map(keyOf))
      for (const alert of reply?.alerts ?? []) if (known && alert.isNews && !known.has(keyOf(alert))) onNews(alert)
      take({ alerts: reply?.alerts ?? latest?.alerts ?? [], isConnected: reply !== undefined })
      tabs.postMessage(latest)
      failures = reply ? 0 : failures + 1
      seen = reply && navigator.locks ? reply.revision : ''
      // Browsers slow a hidden tab's timers, so after a good long poll the next starts with no timer.
      if (seen) continue
      const restMs = reply ? UNLOCKED_REST_MS : Math.min(100 * 2 ** failures, MAX_RETRY_MS)
      await new Promise((resolve) => setTimeout(resolve, restMs))
    }
  }

  tabs.onmessage = ({ data }: MessageEvent<Heard | typeof HELLO>) => {
    if (data !== HELLO) take(data)
    else if (isAsking && latest) tabs.postMessage(latest)
  }
  tabs.postMessage(HELLO)
  if (navigator.locks) navigator.locks.request(NAME, { signal }, ask).catch(() => {})
  else void ask()
  return () => {
    stop.abort()
    tabs.close()
  }
}

// The host's status, and a countdown that asks for it again when it runs out.

import { useEffect, useState } from 'react'
import { type Remote, refreshRemote, useRemote } from '../../kit/browser/remote.ts'
import { currentLanguage, useLanguage, useText } from '../../kit/browser/text.ts'
import type { Status } from '../addon.d.ts'
import type { WindowStatus } from '../wire.ts'
import { dictionaries } from './text.ts'

/** The status is fetched again this often, since the holiday's name and the calendar's age change with no event. */
const FRESH_FOR_MS = 10 * 60_000

const receivedAt = new WeakMap<Status, number>()

function statusPath(lang: string, sessionId: string): string {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone
  return `/api/work-window/status?${new URLSearchParams({ lang, zone, sessionId })}`
}

export function useStatus(sessionId: string): Remote<WindowStatus> {
  const remote = useRemote<WindowStatus>(statusPath(useLanguage(), sessionId))
  if (remote.value && !receivedAt.has(remote.value)) receivedAt.set(remote.value, Date.now())
  return remote
}

export function refreshStatus(sessionId: string): void {
  refreshRemote(statusPath(currentLanguage(), sessionId))
}

/** The time left until the state changes, in its two largest units. */
export function useCountdown(status: Status, sessionId: string): string | undefined {
  const { units } = useText(dictionaries)
  const [age, setAge] = useState(0)

  useEffect(() => {
    if (status.nextChangeInMs === null) return
    const staleAt = Math.min(status.nextChangeInMs, FRESH_FOR_MS)
    let timer: number | undefined
    function tick(): void {
      clearTimeout(timer)
      if (document.hidden) return
      const elapsed = Date.now() - (receivedAt.get(status) ?? 0)
      setAge(elapsed)
      if (elapsed < 0 || elapsed > staleAt) refreshStatus(sessionId)
      timer = window.setTimeout(tick, 1000)
    }
    tick()
    document.addEventListener('visibilitychange', tick)
    return () => {
      clearTimeout(timer)
      document.removeEventListener('visibilitychange', tick)
    }
  }, [status, sessionId])

  if (status.nextChangeInMs === null) return undefined
  const seconds = Math.max(0, Math.ceil((status.nextChangeInMs - age) / 1000))
  const [minutes, hours, days] = [Math.floor(seconds / 60), Math.floor(seconds / 3600), Math.floor(seconds / 86_400)]
  if (days > 0) return `${days}${units.day} ${hours % 24}${units.hour}`
  if (hours > 0) return `${hours}${units.hour} ${minutes % 60}${units.minute}`
  return `${minutes}${units.minute} ${seconds % 60}${units.second}`
}

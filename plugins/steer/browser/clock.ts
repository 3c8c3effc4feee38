import { useEffect, useMemo, useReducer } from 'react'
import { useIsVisible } from './on-screen.ts'
import type { Words } from './text.ts'

/** The host's time, each second. */
export function useHostClock(hostNow: number, isWanted: boolean): number {
  const lead = useMemo(() => hostNow - Date.now(), [hostNow])
  const [, tick] = useReducer((ticks: number) => ticks + 1, 0)
  const isTicking = useIsVisible() && isWanted
  useEffect(() => {
    const timer = isTicking ? setInterval(tick, 1000) : undefined
    return () => clearInterval(timer)
  }, [isTicking])
  return Date.now() + lead
}

export function duration({ units }: Words, milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000))
  if (seconds < 60) return seconds + units.second
  if (seconds < 3600) return Math.floor(seconds / 60) + units.minute
  if (seconds < 86_400) return Math.floor(seconds / 3600) + units.hour
  return Math.floor(seconds / 86_400) + units.day
}

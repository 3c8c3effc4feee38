import { useEffect, useId, useMemo, useReducer } from 'react'
import type { Activity, SessionRow } from '../addon.d.ts'
import type { SessionsReply } from '../replies.ts'
import { nameHolders, useWords, type Words } from './text.ts'

interface Props {
  reply: SessionsReply
  targetId: string
  onChoose(row: SessionRow): void
}

export function SessionList({ reply, targetId, onChoose }: Props) {
  const words = useWords()
  const group = useId()
  const now = useHostClock(reply.now)
  return (
    <div className="bridle-steer-sessions" role="radiogroup" aria-label={words.sessions}>
      {reply.sessions.map((row) => (
        <label
          key={row.sessionId}
          className="bridle-steer-row"
          style={{ marginInlineStart: 16 * row.depth }}
          title={[titleOf(words, row), row.cwd].filter(Boolean).join('\n')}
        >
          <input type="radio" name={group} checked={row.sessionId === targetId} onChange={() => onChoose(row)} />
          <span className="bridle-steer-dot" data-activity={row.activity.kind} />
          <span className="bridle-steer-title">{titleOf(words, row)}</span>
          <span className="bridle-steer-doing">{describe(words, row.activity)}</span>
          <span className="bridle-steer-time">{duration(words, now - row.since)}</span>
        </label>
      ))}
    </div>
  )
}

export function titleOf(words: Words, row: SessionRow): string {
  return row.title ?? (row.readOnly ? words.subagent : words.untitled)
}

function describe(words: Words, activity: Activity): string {
  const doing = words.doing[activity.kind]
  if (activity.kind === 'tool') return `${doing} ${activity.name}`
  return activity.kind === 'held' ? `${doing} ${nameHolders(words, activity.holders)}` : doing
}

function duration({ units }: Words, milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000))
  if (seconds < 60) return seconds + units.second
  if (seconds < 3600) return Math.floor(seconds / 60) + units.minute
  if (seconds < 86_400) return Math.floor(seconds / 3600) + units.hour
  return Math.floor(seconds / 86_400) + units.day
}

function useHostClock(hostNow: number): number {
  const lead = useMemo(() => hostNow - Date.now(), [hostNow])
  const [, tick] = useReducer((ticks: number) => ticks + 1, 0)
  useEffect(() => {
    let timer: ReturnType<typeof setInterval> | undefined
    function tickWhileSeen(): void {
      clearInterval(timer)
      if (!document.hidden) timer = setInterval(tick, 1000)
    }
    tickWhileSeen()
    document.addEventListener('visibilitychange', tickWhileSeen)
    return () => {
      clearInterval(timer)
      document.removeEventListener('visibilitychange', tickWhileSeen)
    }
  }, [])
  return Date.now() + lead
}

import { useId, useRef, useState } from 'react'
import type { ListedRow } from '../replies.ts'
import { useHostClock } from './clock.ts'
import { SessionLine } from './SessionLine.tsx'
import { useWords } from './text.ts'

interface Props {
  rows: ListedRow[]
  hostNow: number
  /** Whether the rows are the last that were heard from a DSH that no longer answers. */
  isStale: boolean
  targetId: string
  onChoose(row: ListedRow): void
}

interface Place {
  row: ListedRow
  /** Whether it is under "Needs you", as is the rest of a conversation whose subagent needs the person. */
  isFirst: boolean
}

export function SessionList({ rows, hostNow, isStale, targetId, onChoose }: Props) {
  const words = useWords()
  const group = useId()
  const now = useHostClock(hostNow, !isStale)
  const [isPointedAt, setIsPointedAt] = useState(false)
  const [isKeyedIn, setIsKeyedIn] = useState(false)
  const places = useSteadyPlaces(rows, isPointedAt || isKeyedIn)
  const hasFirst = places[0]?.isFirst

  return (
    <div
      className="bridle-steer-sessions"
      role="radiogroup"
      aria-label={words.sessions}
      data-stale={isStale}
      onPointerEnter={() => setIsPointedAt(true)}
      onPointerLeave={() => setIsPointedAt(false)}
      onKeyDown={() => setIsKeyedIn(true)}
      onBlur={({ currentTarget, relatedTarget }) => currentTarget.contains(relatedTarget) || setIsKeyedIn(false)}
    >
      {places.flatMap(({ row, isFirst }, at) => [
        hasFirst && isFirst !== places[at - 1]?.isFirst && (
          <h3 key={String(isFirst)}>{isFirst ? words.needsYou : words.others}</h3>
        ),
        <SessionLine
          key={row.sessionId}
          row={row}
          group={group}
          now={isStale ? undefined : now}
          isChosen={row.sessionId === targetId}
          onChoose={() => onChoose(row)}
        />,
      ])}
    </div>
  )
}

/** While `isStill`, each row keeps its place, even one that has left the list, and new ones come last. */
function useSteadyPlaces(rows: ListedRow[], isStill: boolean): Place[] {
  const places = useRef<Place[]>([])
  if (isStill) {
    const byId = new Map(rows.map((row) => [row.sessionId, row]))
    const kept = places.current.map(({ row, isFirst }) => ({ row: byId.get(row.sessionId) ?? asGone(row), isFirst }))
    for (const { row } of kept) byId.delete(row.sessionId)
    places.current = [...kept, ...[...byId.values()].map((row) => ({ row, isFirst: false }))]
  } else {
    const lastNeeding = rows.findLastIndex(({ needs }) => needs)
    const next = rows.findIndex(({ depth }, at) => at > lastNeeding && depth === 0)
    places.current = rows.map((row, at) => ({ row, isFirst: next < 0 || at < next }))
  }
  return places.current
}

/** The row for a session that has left the list, because it was archived or is a subagent that has finished. */
export function asGone(row: ListedRow): ListedRow {
  const rest = { running: false, needs: null, detail: null, notes: [], actions: [] }
  return { ...row, ...rest, activity: { kind: 'idle' }, readOnly: row.subagent }
}

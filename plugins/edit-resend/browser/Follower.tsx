// Takes this tab to the session that its conversation has gone to, with its draft, place and focus.

import { useContext, useEffect, useRef } from 'react'
import { type Composer, type ComposerProps, type Contents, useComposer } from '../../kit/browser/adapter/composer.ts'
import { onArchived, openSession } from '../../kit/browser/adapter/open-session.ts'
import { findPlace, type Place, returnTo } from '../../kit/browser/adapter/place.ts'
import { CurrentPage } from '../../kit/browser/current-page.ts'
import type { PageContext } from '../../kit/browser/dsh.ts'
import { get } from '../../kit/browser/request.ts'
import type { SessionState } from '../page-state.ts'
import { routeOf, useSessionState } from './state.ts'

interface Luggage {
  from: string
  to?: string
  contents: Contents | undefined
  place: Place
  arrival?: Promise<void>
}

let shown: { sessionId: string; ctx: PageContext; composer(): Composer } | undefined
/** Packed when the tab leaves a session, and unpacked when it shows the next. */
let luggage: Luggage | undefined

/** It draws nothing. It is in the message box because only there can it reach the draft. */
export function Follower(props: ComposerProps) {
  const { sessionId } = props
  const ctx = useContext(CurrentPage) as PageContext
  const composer = useRef<Composer>(undefined as never)
  composer.current = useComposer(ctx, props)
  const movedTo = useSessionState(sessionId).value?.movedTo

  useEffect(() => {
    const self = { sessionId, ctx, composer: () => composer.current }
    shown = self
    if (luggage?.to === sessionId) {
      const { contents, place } = luggage
      luggage = undefined
      if (contents) composer.current.put(contents)
      returnTo(place)
    }
    // A hidden tab hears nothing from us, and the host takes it to the start page.
    const stop = onArchived(ctx, sessionId, () => void followArchived(ctx, sessionId).catch(() => {}))
    return () => {
      stop()
      if (shown === self) shown = undefined
    }
  }, [ctx, sessionId])

  useEffect(() => {
    // The adapter reports a failure to get there.
    if (movedTo) follow(sessionId, movedTo).catch(() => {})
  }, [sessionId, movedTo])
  return null
}

/** Does nothing if the person has gone to another conversation meanwhile. */
export async function follow(from: string, to: string): Promise<void> {
  const ctx = shown?.sessionId === from ? shown.ctx : undefined
  if (ctx && from !== to) return go(ctx, from, to)
  await luggage?.arrival
}

async function followArchived(ctx: PageContext, from: string): Promise<void> {
  const packed = pack(from)
  const { movedTo } = await get<SessionState>(routeOf('state', { sessionId: from }))
  if (luggage !== packed) return
  if (movedTo) await go(ctx, from, movedTo)
  else luggage = undefined
}

function pack(from: string): Luggage {
  if (luggage?.from !== from) luggage = { from, contents: shown?.composer().take(), place: findPlace() }
  return luggage
}

function go(ctx: PageContext, from: string, to: string): Promise<void> {
  const packed = pack(from)
  if (packed.to !== to) Object.assign(packed, { to, arrival: openSession(ctx, to) })
  return packed.arrival ?? Promise.resolve()
}

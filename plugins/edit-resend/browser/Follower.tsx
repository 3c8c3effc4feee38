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

/** What a tab takes along from one session to the next. */
interface Handover {
  from: string
  to?: string
  contents: Contents | undefined
  place: Place
  arrival?: Promise<void>
}

let shown: { sessionId: string; ctx: PageContext; composer(): Composer } | undefined
/** Set when the tab leaves a session, and cleared when it shows the next. */
let handover: Handover | undefined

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
    if (handover?.to === sessionId) {
      const { contents, place } = handover
      handover = undefined
      if (contents) composer.current.put(contents)
      returnTo(place)
    }
    // A hidden tab does not poll our host half, so without this the host would send it to the start page.
    const stop = onArchived(ctx, sessionId, () => void followArchived(ctx, sessionId).catch(() => {}))
    return () => {
      stop()
      if (shown === self) shown = undefined
    }
  }, [ctx, sessionId])

  useEffect(() => {
    // `openSession` has already reported the failure.
    if (movedTo) follow(sessionId, movedTo).catch(() => {})
  }, [sessionId, movedTo])
  return null
}

/** Does nothing if the person has gone to another conversation meanwhile. */
export async function follow(from: string, to: string): Promise<void> {
  const ctx = shown?.sessionId === from ? shown.ctx : undefined
  if (ctx && from !== to) return go(ctx, from, to)
  await handover?.arrival
}

async function followArchived(ctx: PageContext, from: string): Promise<void> {
  const begun = beginHandover(from)
  const { movedTo } = await get<SessionState>(routeOf('state', { sessionId: from }))
  if (handover !== begun) return
  if (movedTo) await go(ctx, from, movedTo)
  else handover = undefined
}

function beginHandover(from: string): Handover {
  if (handover?.from !== from) handover = { from, contents: shown?.composer().take(), place: findPlace() }
  return handover
}

function go(ctx: PageContext, from: string, to: string): Promise<void> {
  const begun = beginHandover(from)
  if (begun.to !== to) Object.assign(begun, { to, arrival: openSession(ctx, to) })
  return begun.arrival ?? Promise.resolve()
}

// Sends what a person asks for to the host half, and follows the conversation to its new session.

import { openSession } from '../../kit/browser/adapter/open-session.ts'
import type { PageContext } from '../../kit/browser/dsh.ts'
import { type Remote, useRemote } from '../../kit/browser/remote.ts'
import { post } from '../../kit/browser/request.ts'
import { sharedState, useShared } from '../../kit/browser/shared-state.ts'
import type { Failure } from '../../kit/failure.ts'
import type { Cascade, Ending, Intent, Wish } from '../addon.d.ts'
import type { Outcome, SessionState } from '../page-state.ts'

/** Where a failure or a question is shown: in the header, or in the editor with that key. */
export const HEADER = 'header'

export interface Setback {
  sessionId: string
  place: string
  failure?: Failure
  question?: { ends: Ending[]; goAhead(): void }
}

const progress = sharedState<{ isBusy: boolean; setback?: Setback }>({ isBusy: false })
let page: PageContext

export function navigateWith(ctx: PageContext): void {
  page = ctx
}

export function routeOf(name: string, query: Record<string, string>): string {
  return `/api/edit-resend/${name}?${new URLSearchParams(query)}`
}

export function useSessionState(sessionId: string): Remote<SessionState> {
  return useRemote(routeOf('state', { sessionId }))
}

export function useIsBusy(): boolean {
  return useShared(progress, ({ isBusy }) => isBusy)
}

export function useSetback(sessionId: string, place: string): Setback | undefined {
  return useShared(progress, ({ setback }) =>
    setback?.sessionId === sessionId && setback.place === place ? setback : undefined,
  )
}

export function clearSetback(): void {
  progress.set({ isBusy: progress.get().isBusy })
}

export function move(sessionId: string, intent: Intent, place = HEADER, onMoved?: () => void): void {
  const send = (confirmed: boolean) =>
    attempt(sessionId, place, async () => {
      const outcome = await post<Outcome>('/api/edit-resend/move', { sessionId, intent, confirmed } satisfies Wish)
      if (outcome.kind === 'ask') return { ends: outcome.ends, goAhead: () => send(true) }
      onMoved?.()
      await openSession(page, outcome.sessionId)
      return undefined
    })
  send(false)
}

export function retry(sessionId: string, messageId: string, cascade: Cascade = 'truncate'): void {
  move(sessionId, { kind: 'apply', operation: { action: 'retry', messageId, cascade } })
}

export function stop(sessionId: string): void {
  attempt(sessionId, HEADER, () => post('/api/edit-resend/stop', { sessionId }).then(() => undefined))
}

export function discardUnsent(sessionId: string, id: string): void {
  attempt(sessionId, HEADER, () => post('/api/edit-resend/discard', { id }).then(() => undefined))
}

/** One request at a time, so that a double click sends once. */
function attempt(sessionId: string, place: string, request: () => Promise<Setback['question']>): void {
  if (progress.get().isBusy) return
  progress.set({ isBusy: true })
  request().then(
    (question) => progress.set({ isBusy: false, setback: question && { sessionId, place, question } }),
    (failure: Failure) => progress.set({ isBusy: false, setback: { sessionId, place, failure } }),
  )
}

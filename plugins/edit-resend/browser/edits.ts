// Sends what a person asks for to the host half.

import { get, post } from '../../kit/browser/request.ts'
import { sharedState, useShared } from '../../kit/browser/shared-state.ts'
import type { Failure } from '../../kit/failure.ts'
import type { Cascade, EditRequest, FilesTarget, Intent, Picks } from '../addon.d.ts'
import type { Outcome, Question, SessionState } from '../page-state.ts'
import { follow } from './Follower.tsx'
import { routeOf } from './state.ts'

/** Where a failure or a question is shown: in the header, or in the editor with that key. */
export const HEADER = 'header'

export type FilesWish = Pick<EditRequest, 'files' | 'picks'>

export interface Setback {
  sessionId: string
  place: string
  failure?: Failure
  question?: Question & { goAhead(wish: FilesWish): void }
}

const progress = sharedState<{ isBusy: boolean; setback?: Setback }>({ isBusy: false })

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

interface Options {
  /** Where a failure or a question is shown. */
  place?: string
  /** The version to edit, if that is not the one on screen. */
  history?: string
  wish?: FilesWish
  onDone?(): void
}

export function requestEdit(
  sessionId: string,
  intent: Intent,
  { place = HEADER, history, wish, onDone }: Options = {},
): void {
  const send = (confirmed: boolean, answer: FilesWish = {}) =>
    attempt(sessionId, place, async () => {
      // The editor already shows these warnings, so only Retry and Regenerate need the host half to ask.
      const request: EditRequest = {
        sessionId: history ?? sessionId,
        intent,
        confirmed,
        warns: place === HEADER,
        follows: true,
        ...wish,
        ...answer,
      }
      const outcome = await post<Outcome>('/api/edit-resend/move', request).catch((failure: Failure) =>
        outcomeOfLostReply(sessionId, failure),
      )
      if (outcome.kind === 'ask') return { ...outcome, goAhead: (answer) => send(true, answer) }
      const arrival = follow(sessionId, outcome.sessionId)
      onDone?.()
      await arrival
      return undefined
    })
  send(false)
}

/** If the connection broke, the edit may still have been made, so this asks before it reports a failure. */
async function outcomeOfLostReply(sessionId: string, failure: Failure): Promise<Outcome> {
  const state = failure.code === 'unreachable' && get<SessionState>(routeOf('state', { sessionId }))
  const movedTo = state && (await state.catch(() => undefined))?.movedTo
  if (!movedTo) throw failure
  return { kind: 'moved', sessionId: movedTo, queuedTurns: 0 }
}

export function retry(sessionId: string, messageId: string, cascade: Cascade = 'truncate'): void {
  requestEdit(sessionId, { kind: 'apply', operation: { action: 'retry', messageId, cascade } })
}

export function restoreFiles(
  sessionId: string,
  request: { target: FilesTarget; picks: Picks },
  { place = HEADER, onDone }: Options,
): void {
  attempt(sessionId, place, () =>
    post('/api/edit-resend/restore', { sessionId, ...request }).then(() => void onDone?.()),
  )
}

export function finishRestores(sessionId: string): void {
  attempt(sessionId, HEADER, () => post('/api/edit-resend/finish-restores', {}).then(() => undefined))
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

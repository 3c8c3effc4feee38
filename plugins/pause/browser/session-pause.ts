// One session's pause, as the button and the strip share it.

import { useRemote } from '../../kit/browser/remote.ts'
import { post } from '../../kit/browser/request.ts'
import { sharedState, useShared } from '../../kit/browser/shared-state.ts'
import { currentLanguage, useLanguage } from '../../kit/browser/text.ts'
import type { Failure } from '../../kit/failure.ts'
import { TEXT } from '../text.ts'
import { ROUTES, type SessionPause } from '../wire.ts'

const failures = sharedState<Record<string, string | undefined>>({})

/** Nothing until the host has answered, and for a session that it cannot load. */
export function usePause(sessionId: string | undefined): SessionPause | undefined {
  const language = useLanguage()
  const path = sessionId && `${ROUTES.session}?${new URLSearchParams({ sessionId, language })}`
  return useRemote<{ pause: SessionPause | null }>(path).value?.pause ?? undefined
}

/** Why the person's last action in this session failed. */
export function useFailure(sessionId: string): string | undefined {
  return useShared(failures, (all) => all[sessionId])
}

export async function act(sessionId: string, path: string, body: object): Promise<void> {
  dismissFailure(sessionId)
  await post(path, { sessionId, ...body }).catch(({ code, message }: Failure) => {
    failures.set({ ...failures.get(), [sessionId]: TEXT[currentLanguage()].refusals[code] ?? message })
  })
}

export function dismissFailure(sessionId: string): void {
  failures.set({ ...failures.get(), [sessionId]: undefined })
}

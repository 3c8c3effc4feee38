import { type Remote, useRemote } from '../../kit/browser/remote.ts'
import type { SessionState } from '../page-state.ts'

export function routeOf(name: string, query: Record<string, string>): string {
  return `/api/edit-resend/${name}?${new URLSearchParams(query)}`
}

export function useSessionState(sessionId: string): Remote<SessionState> {
  return useRemote(routeOf('state', { sessionId }))
}

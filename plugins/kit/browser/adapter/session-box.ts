// Reaches a session's message box from outside any slot.

import type { PageContext } from '../dsh.ts'

/** The page's context for one session. */
export interface SessionScope {
  bail(scope: SessionScope, event: string, request: object): unknown
  get(name: 'conversation'): { input: { for(scope: SessionScope): SessionBox } }
}

export interface SessionBox {
  state: { getSnapshot(): { draft: string } }
  setDraft(text: string): void
  /** Puts the caret back where it was. A host whose box is a plain textarea has no need of it. */
  focus?(): void
}

export function scopeOf(ctx: PageContext, sessionId: string): SessionScope {
  const scope = ctx.get('sessions')?.scope?.(sessionId)
  if (!scope) throw new Error('the page has no message box for this session')
  return scope
}

export function boxOf(ctx: PageContext, sessionId: string): SessionBox {
  const scope = scopeOf(ctx, sessionId)
  return scope.get('conversation').input.for(scope)
}

// Reaches a session's message box from outside any slot.

import type { PageContext } from '../dsh.ts'
import { COMPOSER } from './composer.ts'

/** The page's context for one session. */
export interface SessionScope {
  bail(scope: SessionScope, event: string, request: object): unknown
  get(name: 'conversation'): { input: { for(scope: SessionScope): SessionBox } }
}

export interface SessionBox {
  state: { getSnapshot(): { draft: string } }
  setDraft(text: string): void
  /** Hosts whose box is a plain textarea lack it. */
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

/** Puts the caret back where it was. */
export function focusBox(box: SessionBox): void {
  if (box.focus) return void box.focus()
  const textarea = document.querySelector<HTMLElement>(COMPOSER)
  // When a dialog closes, Chromium gives the focus back with no caret, and only a new focus brings one.
  textarea?.blur()
  textarea?.focus()
}

// Adds rows to the menu that the host opens when a person types `/`.

import type { PageContext } from '../dsh.ts'
import { reportSeam, trySeam } from '../health.ts'
import { boxOf, focusBox, scopeOf } from './session-box.ts'
import { OVERDUE_MS } from './slots.ts'

export interface MenuRow {
  name: string
  description: string
  /** The heading above it. */
  section: string
  onPick(word: TypedWord): void
}

/** The `/word` in the message box for which a row was picked. */
export interface TypedWord {
  sessionId: string
  /** Gives `false`, and changes nothing, if the box has changed since. */
  replaceWith(text: string): boolean
  /** Leaves it as it is, and lets the person type on after it. */
  keep(): void
}

interface Source {
  trigger: '/'
  name: string
  order: number
  showGroupTitle: boolean
  candidates(session: unknown, request: { query: string; position: 'leading' | 'inline' }): Promise<Candidate[]>
  onPick(pick: { candidate: Candidate; session: { sessionId: string }; span: unknown }): 'handled'
}

/** The host passes our own row back to `onPick`, so a row can carry its handler. */
type Candidate = MenuRow

declare module '../dsh.ts' {
  interface PageServices {
    inputTriggers: { registerSource(source: Source): () => void }
  }
}

/** After the host's commands and skills, so that Enter on one of their names still picks it. */
const ORDER = 100

export function addToSlashMenu(
  ctx: PageContext,
  name: string,
  rowsFor: (query: string, startsMessage: boolean) => Promise<MenuRow[]>,
): void {
  const source: Source = {
    trigger: '/',
    name,
    order: ORDER,
    showGroupTitle: false,
    candidates: (_, { query, position }) => rowsFor(query, position === 'leading'),
    onPick({ candidate, session: { sessionId }, span }) {
      // The host closes its menu after this returns.
      queueMicrotask(() => candidate.onPick(typedWord(ctx, sessionId, span)))
      return 'handled'
    },
  }

  // Waiting for a service that the page lacks raises no error.
  const overdue = setTimeout(() => reportSeam('slash menu', 'absent'), OVERDUE_MS)
  ctx.effect(() => () => clearTimeout(overdue))

  function register(scope: PageContext): void {
    const unregister = scope.get('inputTriggers')?.registerSource(source)
    if (!unregister) return
    scope.effect(() => unregister)
    clearTimeout(overdue)
  }

  try {
    ctx.inject(['inputTriggers'], (scope) => void trySeam('slash menu', () => register(scope)))
  } catch (error) {
    clearTimeout(overdue)
    reportSeam('slash menu', 'threw', error)
  }
}

function typedWord(ctx: PageContext, sessionId: string, span: unknown): TypedWord {
  function insert(text: string): unknown {
    const scope = scopeOf(ctx, sessionId)
    return scope.bail(scope, 'slash/input-insert-text', { text, span })
  }
  return {
    sessionId,
    replaceWith: (text) => trySeam('slash menu', () => insert(text)) === true,
    keep: () => trySeam('slash menu', () => focusBox(boxOf(ctx, sessionId))),
  }
}

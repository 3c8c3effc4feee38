// Shows a session in the page.

import { Failure } from '../../failure.ts'
import type { PageContext } from '../dsh.ts'
import { reportSeam } from '../health.ts'
import type { SessionScope } from './session-box.ts'

interface Store<State> {
  getSnapshot(): State
  subscribe(listener: () => void): () => void
}

declare module '../dsh.ts' {
  interface PageServices {
    sessions: {
      list: Store<{ byId: Record<string, unknown> }>
      open?(id: string): void
      scope?(id: string): SessionScope | undefined
    }
    uiWorkspace: { openSession(id: string): void }
    workspaces: { list: Store<{ archivedSessionIds: readonly string[] }> }
  }
}

const PATIENCE_MS = 30_000

/** The host may have just made or unarchived the session, so this waits for the page to hear of it. */
export async function openSession(ctx: PageContext, id: string): Promise<void> {
  try {
    await navigate(ctx, id)
    reportSeam('page navigation')
  } catch (error) {
    reportSeam('page navigation', error instanceof Failure ? 'absent' : 'threw', error)
    throw error
  }
}

async function navigate(ctx: PageContext, id: string): Promise<void> {
  const sessions = ctx.get('sessions')
  const workspaces = ctx.get('workspaces')
  const navigation = ctx.get('uiWorkspace')
  if (!sessions || !(navigation ?? sessions.open)) {
    throw new Failure('host-unsupported', 'this DSH does not let plugins open a session', 501)
  }
  await whenTrue(sessions.list, ({ byId }) => id in byId)
  if (workspaces) await whenTrue(workspaces.list, ({ archivedSessionIds }) => !archivedSessionIds.includes(id))
  if (navigation) navigation.openSession(id)
  else sessions.open?.(id)
}

/** Gives up quietly, which leaves it to the host to say what is wrong with the session. */
function whenTrue<State>(store: Store<State>, check: (state: State) => boolean): Promise<void> {
  return new Promise((resolve) => {
    if (check(store.getSnapshot())) return resolve()
    const stop = store.subscribe(() => check(store.getSnapshot()) && finish())
    const timer = setTimeout(finish, PATIENCE_MS)
    function finish(): void {
      stop()
      clearTimeout(timer)
      resolve()
    }
  })
}

/** Calls `listener` as the page learns of it, before the host has closed that session's message box. */
export function onArchived(ctx: PageContext, id: string, listener: () => void): () => void {
  try {
    const list = ctx.get('workspaces')?.list
    const isArchived = () => list?.getSnapshot().archivedSessionIds.includes(id)
    let wasArchived = isArchived()
    const check = () => {
      if (isArchived() && !wasArchived) listener()
      wasArchived = isArchived()
    }
    return list?.subscribe(check) ?? (() => {})
  } catch (error) {
    reportSeam('page navigation', 'threw', error)
    return () => {}
  }
}

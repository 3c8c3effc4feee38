// Hears how a slash command that was typed in this page has ended.

import type { PageContext } from '../dsh.ts'
import { reportSeam } from '../health.ts'
import { boxOf } from './session-box.ts'

export interface CommandResult {
  kind: 'success' | 'error'
  text?: string
}

declare module '../dsh.ts' {
  interface PageEvents {
    'command/executed'(sessionId: string, name: string, result: CommandResult): void
  }
}

/** The host empties the box even when a command fails, so this puts a failed one back. */
export function onCommandResult(
  ctx: PageContext,
  command: string,
  listener: (sessionId: string, result: CommandResult) => void,
): void {
  function heard(sessionId: string, name: string, result: CommandResult): void {
    if (name !== command) return
    // The box still holds the command now, and is emptied before any timer runs.
    const typed = trySeam(() => boxOf(ctx, sessionId).state.getSnapshot().draft)
    setTimeout(() => {
      if (typed && result.kind === 'error') trySeam(() => boxOf(ctx, sessionId).setDraft(typed))
      listener(sessionId, result)
    })
  }

  if (ctx.on) trySeam(() => ctx.on('command/executed', heard))
  else reportSeam('command results', 'absent')
}

function trySeam<Result>(use: () => Result): Result | undefined {
  try {
    const result = use()
    reportSeam('command results')
    return result
  } catch (error) {
    return void reportSeam('command results', 'threw', error)
  }
}

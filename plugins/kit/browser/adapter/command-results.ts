// Hears how a slash command that was typed in this page has ended.

import type { PageContext } from '../dsh.ts'
import { reportSeam, trySeam } from '../health.ts'
import { boxOf, focusBox } from './session-box.ts'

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
    const typed = trySeam('command results', () => boxOf(ctx, sessionId).state.getSnapshot().draft)
    setTimeout(() => {
      trySeam('command results', () => {
        const box = boxOf(ctx, sessionId)
        // The box is locked while a command runs, which costs it the focus.
        if (document.activeElement === document.body) focusBox(box)
        // After the focus, so that the caret ends up behind the text.
        if (typed && result.kind === 'error') box.setDraft(typed)
      })
      listener(sessionId, result)
    })
  }

  if (ctx.on) trySeam('command results', () => ctx.on('command/executed', heard))
  else reportSeam('command results', 'absent')
}

import { showAnswersTo } from '../../kit/browser/AnswerCard.tsx'
import type { PageContext } from '../../kit/browser/dsh.ts'
import { openPage } from '../../kit/browser/plugin.tsx'
import { PauseButton } from './PauseButton.tsx'
import { PauseStrip } from './PauseStrip.tsx'
import { dismissFailuresOnReconnect } from './session-pause.ts'
import css from './style.css'

export { inject } from '../../kit/browser/plugin.tsx'

export function apply(ctx: PageContext): void {
  const page = openPage(ctx, { name: 'pause', css })
  ctx.effect(dismissFailuresOnReconnect)
  page.slot('conversation.input.right', { id: 'bridle-pause', order: 1000 }, PauseButton)
  page.slot('conversation.input.dock', { id: 'bridle-pause', order: -10 }, PauseStrip)
  // The strip already shows what the other commands have done.
  showAnswersTo(page, ['pause-status'])
}

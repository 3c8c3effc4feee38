import { showAnswersTo } from '../../kit/browser/AnswerCard.tsx'
import type { PageContext } from '../../kit/browser/dsh.ts'
import { openPage } from '../../kit/browser/plugin.tsx'
import { Chip } from './Chip.tsx'
import { controls } from './controls.tsx'
import { HeldStrip } from './HeldStrip.tsx'
import css from './style.css'
import { Week } from './Week.tsx'

export { inject } from '../../kit/browser/plugin.tsx'

export function apply(ctx: PageContext): void {
  const page = openPage(ctx, { name: 'work-window', css, form: { controls, Preview: Week } })
  page.slot('conversation.input.left', { id: 'bridle-work-window', order: 100 }, Chip)
  page.slot('conversation.input.dock', { id: 'bridle-work-window', order: -10 }, HeldStrip)
  showAnswersTo(page, ['work-window', 'budget'])
}

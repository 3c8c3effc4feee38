// The browser half of snippets: rows in DSH's `/` menu, a form for blanks, and the answers to `/snip`.

import { showAnswersTo } from '../../kit/browser/AnswerCard.tsx'
import { addToSlashMenu } from '../../kit/browser/adapter/slash-menu.ts'
import type { PageContext } from '../../kit/browser/dsh.ts'
import { openPage } from '../../kit/browser/plugin.tsx'
import { BlanksForm } from './BlanksForm.tsx'
import { LanguageReport } from './LanguageReport.tsx'
import { menuRows } from './menu.ts'
import css from './style.css'

export { inject } from '../../kit/browser/plugin.tsx'

export function apply(ctx: PageContext): void {
  const page = openPage(ctx, { name: 'snippets', css })
  page.slot('shell.overlay', { id: 'bridle-snippets-form' }, BlanksForm)
  page.slot('shell.overlay', { id: 'bridle-snippets-language' }, LanguageReport)
  addToSlashMenu(ctx, 'bridle-snippets', menuRows)
  showAnswersTo(page, ['snip'])
}

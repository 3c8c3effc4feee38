// The browser half of edit-resend: controls on messages, in the session header, above the message box and in a tab.

import type { PageContext } from '../../kit/browser/dsh.ts'
import { openPage } from '../../kit/browser/plugin.tsx'
import { currentLanguage } from '../../kit/browser/text.ts'
import { FilesStrip } from './FilesStrip.tsx'
import { Follower } from './Follower.tsx'
import filesCss from './files.css'
import { Header } from './Header.tsx'
import { ReplyControls } from './MessageControls.tsx'
import css from './style.css'
import { Tab } from './Tab.tsx'
import { dictionaries } from './text.ts'

export { inject } from '../../kit/browser/plugin.tsx'

export function apply(ctx: PageContext): void {
  const id = 'bridle-edit-resend'
  const page = openPage(ctx, { name: 'edit-resend', css: css + filesCss })
  page.slot('conversation.input.right', { id }, Follower)
  page.slot('conversation.input.dock', { id, order: -20 }, FilesStrip)
  page.slot('conversation.session.header.actions', { id }, Header)
  page.slot('conversation.chat.assistant-actions', { id, order: 50 }, ReplyControls)
  page.slot('conversation.view', { id, order: 50, label: () => dictionaries[currentLanguage()].tab }, Tab)
}

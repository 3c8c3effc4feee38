import type { PageContext } from '../../kit/browser/dsh.ts'
import { openPage } from '../../kit/browser/plugin.tsx'
import { Launcher } from './Launcher.tsx'
import { Notifier } from './Notifier.tsx'
import { OnScreenMark } from './on-screen.ts'
import { PanelHost } from './Panel.tsx'
import { ProgramField } from './ProgramField.tsx'
import { followOtherTabs } from './state.ts'
import css from './style.css'

export { inject } from '../../kit/browser/plugin.tsx'

export function apply(ctx: PageContext): void {
  const page = openPage(ctx, { name: 'steer', css, form: { controls: { program: ProgramField } } })
  ctx.effect(followOtherTabs)
  // The host makes room for this slot at the bottom left, so the button covers nothing at any width.
  page.slot('sidebar.footer.action', { id: 'bridle-steer' }, Launcher)
  page.slot('shell.overlay', { id: 'bridle-steer' }, PanelHost)
  page.slot('shell.overlay', { id: 'bridle-steer-notifier' }, Notifier)
  page.slot('conversation.session.header.actions', { id: 'bridle-steer' }, OnScreenMark)
}

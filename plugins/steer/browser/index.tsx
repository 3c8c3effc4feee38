import type { PageContext } from '../../kit/browser/dsh.ts'
import { openPage } from '../../kit/browser/plugin.tsx'
import { Launcher } from './Launcher.tsx'
import { PanelHost } from './Panel.tsx'
import css from './style.css'

export { inject } from '../../kit/browser/plugin.tsx'

export function apply(ctx: PageContext): void {
  const page = openPage(ctx, { name: 'steer', css })
  // The host makes room for this slot at the bottom left, so the button covers nothing at any width.
  page.slot('sidebar.footer.action', { id: 'bridle-steer' }, Launcher)
  page.slot('shell.overlay', { id: 'bridle-steer' }, PanelHost)
}

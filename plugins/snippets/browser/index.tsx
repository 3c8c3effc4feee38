// The browser half of snippets, which has only what the kit draws: its settings, and a notice when it is off.

import type { PageContext } from '../../kit/browser/dsh.ts'
import { openPage } from '../../kit/browser/plugin.tsx'

export { inject } from '../../kit/browser/plugin.tsx'

export function apply(ctx: PageContext): void {
  openPage(ctx, { name: 'snippets' })
}

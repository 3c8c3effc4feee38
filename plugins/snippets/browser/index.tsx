// The browser half of snippets, which only says when the plugin is off.

import type { PageContext } from '../../kit/browser/dsh.ts'
import { openPage } from '../../kit/browser/plugin.tsx'

export { inject } from '../../kit/browser/plugin.tsx'

export function apply(ctx: PageContext): void {
  openPage(ctx, { name: 'snippets' })
}

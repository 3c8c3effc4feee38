// Looks at the other rows of the host's profile.

import type { Context } from '../dsh.ts'

type Rows = { entries?(): Iterable<{ disabled: boolean; options: { name: string } }> }

/** Whether a row loads this package, or a module of it. A row is there before its plugin starts. */
export function isEnabled(ctx: Context, packageName: string): boolean {
  const rows = [...((ctx.get('loader') as Rows | undefined)?.entries?.() ?? [])]
  return rows.some(({ disabled, options }) => !disabled && `${options.name}/`.startsWith(`${packageName}/`))
}

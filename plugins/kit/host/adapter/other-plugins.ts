// Looks at the other rows of the host's profile.

import type { Context } from '../dsh.ts'

type Rows = { entries?(): Iterable<{ disabled: boolean; options: { name: string } }> }

/** Whether a row loads this package, or a module of it. A row is there before its plugin starts. */
export function isEnabled(ctx: Context, packageName: string): boolean {
  const rows = [...((ctx.get('loader') as Rows | undefined)?.entries?.() ?? [])]
  // The host works `disabled` out each time, so the name comes first.
  return rows.some((row) => `${row.options.name}/`.startsWith(`${packageName}/`) && !row.disabled)
}

/** Settles once every row has started or failed. Each caller slows the host's start, so call it only at need. */
export async function whenBooted(ctx: Context): Promise<void> {
  await ctx
    .get('loader')
    ?.await()
    .catch(() => {
      // Another plugin failed to load, which the host reports.
    })
}

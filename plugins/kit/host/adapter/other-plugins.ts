// Looks at the other rows of the host's profile.

import type { Context, HostServices } from '../dsh.ts'
import { trySeam } from '../health.ts'

type Row = { disabled: boolean; options: { name: string } }
type Rows = { entries(): Iterable<Row> }

/** Whether a row loads this package, or a module of it. A row is there before its plugin starts. */
export function isEnabled(ctx: Context, packageName: string): boolean {
  const rows = () => [...((ctx.get('loader') as Rows | undefined)?.entries() ?? [])]
  // The host works `disabled` out each time, so the name comes first.
  const loadsIt = (row: Row) => `${row.options.name}/`.startsWith(`${packageName}/`) && !row.disabled
  return trySeam('loader', () => rows().some(loadsIt)) ?? false
}

/** Resolves once every row has started or failed. Each caller slows the host's start, so call it only at need. */
export async function whenBooted(ctx: Context): Promise<void> {
  // A rejection is another plugin's failure to load, which the host reports.
  await trySeam('loader', () => Promise.allSettled([ctx.get('loader')?.await()]))
}

/** Resolves once the host has a service, or has finished starting without it. */
export async function whenStarted(ctx: Context, service: keyof HostServices): Promise<void> {
  const started = Promise.withResolvers<void>()
  const waiting = ctx.inject([service], () => started.resolve())
  await Promise.race([started.promise, whenBooted(ctx)])
  await waiting.dispose()
}

// What concerns the DSH process as a whole.

import type { Context } from '../dsh.ts'
import { absent, useSeam } from '../health.ts'

declare module '../dsh.ts' {
  interface HostServices {
    headlessStartup: object
  }
}

const ROOT = Symbol.for('cordis.root')
const UNLOADING = 5

type RootContext = Context & { fiber: { state: number } }

/** The host's own context, which outlives every plugin. It is not guarded, so listen to nothing on it. */
export function rootContext(ctx: Context): RootContext {
  const host = ctx.host as { [ROOT]?: RootContext; root?: RootContext }
  // Where the symbol is in use, reading `root` throws.
  return useSeam('root context', () => host[ROOT] ?? host.root ?? absent('root context'))
}

/** Tells DSH closing from a plugin being disabled, which look alike from inside the plugin. */
export function isShuttingDown(ctx: Context): boolean {
  return useSeam('root context', () => rootContext(ctx).fiber.state === UNLOADING)
}

/** A headless run exits with a failure as soon as its agent parks. */
export function isHeadless(ctx: Context): boolean {
  return ctx.get('headlessStartup') !== undefined
}

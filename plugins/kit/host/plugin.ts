// Starts a host half so that nothing in it can stop DSH. A host refuses to boot when a plugin throws
// or waits for a missing service, so the work runs in a child context, which is all that goes away.

import { Failure, messageOf } from '../failure.ts'
import { isEnabled, whenBooted } from './adapter/other-plugins.ts'
import { loadAddon, type ServiceList } from './addon.ts'
import { openChangeFeed } from './change-feed.ts'
import type { Context, HostServices } from './dsh.ts'
import { addRoutes, type RouteHandlers } from './routes.ts'

/** How long a plugin waits for its services before it looks into which are missing. */
const OVERDUE_MS = 2000

export interface PluginDescription {
  /** As in `dsh-bridle-<name>`. */
  name: string
  /** The plugin starts when the host has all of these, and says why it is off otherwise. */
  needs: readonly (keyof HostServices)[]
  /** Whether it has a browser half to keep up to date. */
  hasPage: boolean
  /** The packages that it would clash with. It stays off beside them. */
  replaces: readonly string[]
}

export interface Plugin {
  readonly name: string
  /** Disposed, with all that was registered on it, when the plugin is disabled or turns off. */
  readonly ctx: Context
  /** A service from `needs`. */
  service<Name extends keyof HostServices>(name: Name): HostServices[Name]
  /** Call it while the plugin starts. */
  route(path: string, handlers: RouteHandlers): void
  /** Tells every visible page to fetch this plugin's state again. */
  changed(): void
  /** Whether someone has a page open and visible. */
  isWatched(): boolean
  /** Prints a line in the terminal that runs DSH. */
  warn(message: string): void
  /** Runs work that nobody awaits, and prints its failure. An unhandled one would end DSH. */
  attempt(what: string, work: () => unknown): void
  turnOff(reason: string): void
}

export interface PluginWith<Services extends ServiceList<Services>> extends Plugin {
  /** Opens one of the addon's services. Its methods throw a `Failure`. */
  open<Name extends keyof Services & string>(
    service: Name,
    options: Services[Name]['options'],
  ): Services[Name]['methods']
}

/** Call it from `apply`. If `start` throws, as it does for a bad config, the plugin stays off and says why. */
export function runPlugin<Services extends ServiceList<Services>>(
  root: Context,
  { name, needs, hasPage, replaces }: PluginDescription,
  start: (plugin: PluginWith<Services>) => void,
): void {
  const feed = hasPage ? openChangeFeed(root, name) : undefined
  const warn = (message: string) => console.error(`dsh-bridle-${name}: ${message}`)
  let isOver = false

  function reportOff(reason: string): void {
    console.error(`dsh-bridle-${name} is off: ${reason}`)
    feed?.setOff(reason)
  }

  function attempt(what: string, work: () => unknown): void {
    new Promise((resolve) => resolve(work())).catch((error) => warn(`could not ${what}: ${messageOf(error)}`))
  }

  function turnOff(reason: string): void {
    if (isOver) return
    isOver = true
    reportOff(reason)
    // Not from inside the failed call: its caller is still using what this disposes.
    setImmediate(() => attempt('turn off', () => running.dispose()))
  }

  // Services appear in any order while DSH boots, so one is missing only once all have loaded.
  async function reportMissing(): Promise<void> {
    await whenBooted(root)
    const missing = isOver ? [] : needs.filter((service) => !root.get(service))
    if (missing.length > 0) reportOff(describeMissing(missing.join(' or ')))
  }
  const overdue = setTimeout(reportMissing, OVERDUE_MS).unref()

  const running = root.inject(needs, (ctx) => {
    clearTimeout(overdue)
    if (isOver) return
    const rival = replaces.find((packageName) => isEnabled(root, packageName))
    if (rival) return turnOff(`it would clash with ${rival}. Remove that plugin, then restart DSH`)
    try {
      const openService = loadAddon(name, turnOff)
      feed?.setOff(undefined)
      const routes: Record<string, RouteHandlers> = {}
      start({
        name,
        ctx,
        open: (service, options) => openService(service, options) as never,
        service: (service) => ctx.get(service) ?? missingService(service),
        route: (path, handlers) => void Object.assign(routes, { [path]: handlers }),
        changed: () => feed?.changed(),
        isWatched: () => feed?.isWatched() ?? false,
        warn,
        attempt,
        turnOff,
      })
      addRoutes(ctx, routes)
    } catch (error) {
      turnOff(messageOf(error))
    }
  })

  root.effect(() => () => {
    isOver = true
    clearTimeout(overdue)
  })
}

function missingService(name: string): never {
  throw new Failure('host-unsupported', describeMissing(name), 501)
}

function describeMissing(name: string): string {
  return `this DSH has no ${name} service`
}

// Starts a host half so that nothing in it can stop DSH. A host refuses to boot when a plugin throws
// or waits for a missing service, so the work runs in a child context, which is all that goes away.

import { Failure, messageOf } from '../failure.ts'
import { whatIsOff, whyItIsOff } from '../seam-text.ts'
import { featuresOf, type PluginName, SEAMS, type SeamFailure } from '../seams.ts'
import { Settings } from '../settings/settings.ts'
import { onNewConfig } from './adapter/config-row.ts'
import { isEnabled, whenBooted } from './adapter/other-plugins.ts'
import { checkParts, checkVitalSeams } from './adapter/presence.ts'
import { SilenceWatch } from './adapter/silence.ts'
import { loadAddon, type ServiceList } from './addon.ts'
import { bugReport } from './bug-report.ts'
import { type ChangeFeed, openChangeFeed } from './change-feed.ts'
import type { Context, HostServices } from './dsh.ts'
import { guard } from './guard.ts'
import { seamError, seamFailures, watchHealth } from './health.ts'
import { addRoutes, type RouteHandlers } from './routes.ts'

/** How long a plugin waits for the host's services before it looks into which are missing. */
const OVERDUE_MS = 2000

export interface PluginDescription {
  name: PluginName
  /** The plugin starts when the host has all of these, and says why it is off otherwise. */
  needs: readonly (keyof HostServices)[]
  /** The packages that it would clash with. It stays off beside them. */
  replaces: readonly string[]
}

export interface Plugin {
  readonly name: PluginName
  /** Disposed, with all that was registered on it, when the plugin is disabled or turns off. */
  readonly ctx: Context
  /** Call it while the plugin starts. */
  route(path: string, handlers: RouteHandlers): void
  /** Tells every visible page to fetch this plugin's state again. */
  changed(): void
  /** Prints a line in the terminal that runs DSH. */
  warn(message: string): void
  /** Runs work that nobody awaits, and prints its failure. An unhandled one would end DSH. */
  attempt(what: string, work: () => unknown): void
}

export interface PluginWith<Services extends ServiceList<Services>> extends Plugin {
  /** Opens one of the addon's services. Its methods throw a `Failure`. */
  open<Name extends keyof Services & string>(
    service: Name,
    options: Services[Name]['options'],
  ): Services[Name]['methods']
}

/** Call it from `apply`. If `start` throws, the plugin stays off and says why. */
export function runPlugin<Services extends ServiceList<Services>>(
  host: Context,
  { name, needs, replaces }: PluginDescription,
  config: unknown,
  start: (plugin: PluginWith<Services>, settings: Settings) => void,
): void {
  const warn = (message: string) => console.error(`dsh-bridle-${name}: ${message}`)
  const silence = new SilenceWatch()
  let feed: ChangeFeed | undefined
  let running: { dispose(): unknown } | undefined
  let off: Failure | undefined
  let settings: Settings | undefined
  let typed = config
  let isOver = false

  function caught(what: string, cause: string): void {
    // Work that was under way fails in many ways once its plugin is off, and none is news.
    if (!off) warn(`could not ${what}: ${cause}`)
  }

  function attempt(what: string, work: () => unknown): void {
    new Promise((resolve) => resolve(work())).catch((error) => caught(what, messageOf(error)))
  }

  function publish(): void {
    const failures = seamFailures().filter(({ seam }) => featuresOf(name, seam).length > 0)
    const isWell = !off && failures.length === 0
    const report = isWell ? undefined : bugReport(name, off?.code, failures)
    feed?.setHealth({
      off: off?.message,
      offCode: off?.code,
      failures,
      report,
      mistake: settings?.mistake ?? undefined,
    })
  }

  function reportOff(reason: Failure | undefined): void {
    off = reason
    if (reason) console.error(`${whatIsOff('en', name)} ${reason.message}`)
    publish()
  }

  function turnOff(reason: unknown): void {
    if (isOver) return
    isOver = true
    reportOff(reason instanceof Failure ? reason : new Failure('internal', messageOf(reason)))
    // Not from inside the failed call: its caller is still using what this disposes.
    setImmediate(() => attempt('turn off', () => running?.dispose()))
  }

  function healthChanged(failure?: SeamFailure): void {
    const features = failure && !isOver ? featuresOf(name, failure.seam) : []
    if (failure && features.length > 0) {
      const mayPass = SEAMS[failure.seam].isRetried && failure.how === 'threw'
      if (features.includes(name) && !mayPass) turnOff(seamError(failure))
      else console.error(`${whatIsOff('en', name, failure)} ${whyItIsOff('en', failure)}`)
    }
    if (!isOver) publish()
  }

  // Services appear in any order while DSH boots, so one is missing only once all have loaded.
  async function reportMissing(root: Context): Promise<void> {
    const missing = () => (isOver ? [] : needs.filter((service) => !root.get(service)))
    if (missing().length > 0) await whenBooted(root)
    if (missing().length === 0) return checkParts(root, name)
    reportOff(new Failure('service-missing', `this DSH has no ${missing().join(' or ')} service`))
  }

  function startIn(ctx: Context): void {
    const rival = replaces.find((packageName) => isEnabled(ctx, packageName))
    if (rival) throw new Failure('clash', `it would clash with ${rival}. Remove that plugin, then restart DSH`)
    checkVitalSeams(ctx, name)
    const openService = loadAddon(name, turnOff)
    if (off && !isOver) reportOff(undefined)
    const routes: Record<string, RouteHandlers> = {}
    const plugin: Plugin & { open(service: string, options: unknown): never } = {
      name,
      ctx,
      open: (service, options) => openService(service, options) as never,
      route: (path, handlers) => void Object.assign(routes, { [path]: handlers }),
      changed: () => feed?.changed(),
      warn,
      attempt,
    }
    settings = new Settings(plugin, publish)
    settings.take(typed)
    start(plugin, settings)
    addRoutes(ctx, routes)
    silence.start(ctx)
  }

  function orTurnOff(work: () => void): void {
    try {
      if (!isOver) work()
    } catch (error) {
      turnOff(error)
    }
  }

  function takeConfig(next: unknown): boolean {
    typed = next
    // A plugin that is off lets the host restart it, since the new config may be what it needed.
    if (off || !settings) return false
    settings.take(next)
    return true
  }

  watchHealth(healthChanged)
  orTurnOff(() => {
    const root = guard(host, { caught, listening: silence.listening, heard: silence.heard })
    feed = openChangeFeed(root, name)
    onNewConfig(root, takeConfig)
    running = root.inject(needs, (ctx) => orTurnOff(() => startIn(ctx)))
    root.effect(() => {
      const overdue = setTimeout(() => attempt('check the host', () => reportMissing(root)), OVERDUE_MS).unref()
      return () => {
        isOver = true
        clearTimeout(overdue)
      }
    })
  })
}

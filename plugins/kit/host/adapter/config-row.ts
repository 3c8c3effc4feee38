// A plugin's row in the host's profile: reading it, hearing of a new config, and saving one.

import { type FSWatcher, watch } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { ConfigRow } from '../../settings/addon.d.ts'
import type { Context } from '../dsh.ts'
import { trySeam, useSeam } from '../health.ts'
import { dshHome } from '../home.ts'

type Keys = ConfigRow['keys']

interface Entry {
  options: Keys & { id: string; name: string }
  parent: { tree: { filename?: string; config?: { patches?: unknown } } }
}

declare module '../dsh.ts' {
  interface Events {
    'internal/update'(config: unknown, noSave: boolean, restart: () => unknown): unknown
  }
  interface HostServices {
    configEditor: { edit(entry: Entry, change: (current: Keys) => Keys): Promise<void> }
  }
}

/** Nothing tells when the host has applied a patch file, so for a while after each change we look. */
const LOOK_AGAIN_MS = 500
const LOOKS = 60

/**
 * The host restarts a plugin for a new config, and for that moment nothing would hold. `take` gets it
 * instead, and gives `false` to have the restart.
 */
export function onNewConfig(root: Context, take: (config: unknown) => boolean): void {
  // The host keeps this listener through a restart, unless it is removed.
  root.effect(() => root.on('internal/update', (config, _, restart) => (take(config) ? undefined : restart())))
}

export class ProfileRow {
  readonly id: string
  readonly #ctx: Context
  readonly #entry: Entry | undefined

  constructor(ctx: Context, plugin: string) {
    this.#ctx = ctx
    this.#entry = this.#entries().find(({ options }) => options.name === `dsh-bridle-${plugin}`)
    this.id = this.#entry?.options.id ?? `bridle-${plugin}`
  }

  /** The file in which a person changes it. */
  get file(): string {
    return join(dirname(this.#entry?.parent.tree.filename ?? ''), 'cordis.patch.yml')
  }

  /** The home's patch file is applied after the profile's. */
  get files(): string[] {
    return [this.file, join(dshHome(), basename(this.file))]
  }

  get profile(): string {
    return basename(dirname(this.file))
  }

  get canSave(): boolean {
    return this.#entry !== undefined && this.#ctx.get('configEditor') !== undefined
  }

  read(): ConfigRow | null {
    if (!this.#entry) return null
    const { options } = this.#entry
    const otherIds = this.#entries().flatMap((each) => (each === this.#entry ? [] : each.options.id))
    return { id: options.id, name: options.name, keys: options, otherIds }
  }

  /**
   * Calls `listener` when a patch file changes, and again when the host has applied it. The host itself tells no
   * plugin of a patch whose id matches no row.
   */
  onPatchesChanged(listener: () => void): void {
    let timer: NodeJS.Timeout | undefined
    let seen = this.#patches()
    const waitForHost = (looksLeft: number) => {
      if (seen !== this.#patches()) listener()
      seen = this.#patches()
      if (looksLeft > 0) timer = setTimeout(waitForHost, LOOK_AGAIN_MS, looksLeft - 1).unref()
    }
    const fileChanged = () => {
      clearTimeout(timer)
      listener()
      waitForHost(LOOKS)
    }
    this.#ctx.effect(() => {
      const watchers = this.files.map((file) => watchQuietly(file, fileChanged))
      return () => {
        clearTimeout(timer)
        for (const watcher of watchers) watcher?.close()
      }
    })
  }

  /** Resolves once the host has written `config` and passed it on. `typed` is the one that it replaces. */
  async save(config: Keys, typed: unknown): Promise<void> {
    const entry = this.#entry
    // A value may be typed as an expression, of which we saw only the result.
    const keepExpressions = (current: Keys) => {
      const isSame = (name: string) => isDeepStrictEqual(config[name], (typed as Keys | undefined)?.[name])
      const toWrite = (name: string) => (isSame(name) ? current[name] : undefined) ?? config[name] ?? null
      return Object.fromEntries(Object.keys(config).map((name) => [name, toWrite(name)]))
    }
    if (entry) await useSeam('configEditor', () => this.#ctx.get('configEditor')?.edit(entry, keepExpressions))
  }

  #patches(): unknown {
    return this.#entry?.parent.tree.config?.patches
  }

  #entries(): Entry[] {
    const loader = this.#ctx.get('loader') as { entries(): Iterable<Entry> } | undefined
    return trySeam('loader', () => [...(loader?.entries() ?? [])]) ?? []
  }
}

/** It watches the folder, since editors save by replacing the file. If it fails, a stray row is reported at the next start. */
function watchQuietly(file: string, listener: () => void): FSWatcher | undefined {
  try {
    const watcher = watch(dirname(file), { persistent: false }, (_, name) => name === basename(file) && listener())
    return watcher.on('error', () => watcher.close())
  } catch {
    return undefined
  }
}

// A throwaway user folder with a DSH home in it, and the `dsh` command run as that user.

import { execFile } from 'node:child_process'
import { createHash } from 'node:crypto'
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { type Host, isMid, isOld, setup, tarballOf } from './setup.ts'

/** A row of the profile's patch file: what to change about the row with that id. */
export type PatchRow = { id: string; config?: unknown; disabled?: boolean } | { insert: object[] }

/** The wheel of 0.1.5 lacks the package of the first of these rows, and the second takes a minute to load. */
const UNUSABLE_IN_MID = ['session-title-llm', 'ui-sidebar-documentpreview']

export class Home {
  /** Stands for `~`. Only the native `realpath` spells out Windows' short names, such as `RUNNER~1`. */
  readonly user = realpathSync.native(mkdtempSync(join(tmpdir(), 'bridle-')))
  /** `$DSH_HOME`. */
  readonly path = join(this.user, '.dsh')
  readonly workspace = join(this.user, 'project')
  /** A host leaves a folder in it at each start. */
  readonly #temporary = join(this.user, 'tmp')
  #hasRegistry = false

  constructor() {
    for (const folder of [this.workspace, this.#temporary]) mkdirSync(folder)
  }

  profile(name = 'web'): string {
    return join(this.path, 'profiles', name)
  }

  /** The environment of a host that runs here: no telemetry, and nothing of the real user's. */
  env(): NodeJS.ProcessEnv {
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(DSH_|DEEPSEEK_|XDG_|NODE_TEST|BRIDLE_|p?npm_config_)|_proxy$/i.test(name),
    )
    return {
      ...Object.fromEntries(inherited),
      HOME: this.user,
      USERPROFILE: this.user,
      TMPDIR: this.#temporary,
      TEMP: this.#temporary,
      TMP: this.#temporary,
      DSH_HOME: this.path,
      DSH_TELEMETRY_DISABLED: '1',
      NODE_COMPILE_CACHE: setup.compileCache,
      PNPM_HOME: join(setup.scratch, 'pnpm'),
      // A new hard link changes a file's time in every home, and a host then reloads that plugin's page.
      pnpm_config_package_import_method: 'copy',
      pnpm_config_offline: String(!this.#hasRegistry),
      pnpm_config_update_notifier: 'false',
    }
  }

  /** Makes npm and pnpm use this registry, as a user does who chooses a mirror. Until then pnpm is offline. */
  useRegistry(url: string): void {
    writeFileSync(join(this.user, '.npmrc'), `registry=${url}\naudit=false\nupdate-notifier=false\n`)
    this.#hasRegistry = true
  }

  /** Runs `dsh plugin --profile <profile> …`, and gives what it printed. */
  async plugin(host: Host, args: string[], profile = 'web'): Promise<string> {
    const command = [host.entry, 'plugin', '--profile', profile, ...args]
    const { stdout, stderr } = await promisify(execFile)(process.execPath, command, {
      env: this.env(),
      cwd: this.workspace,
    })
    return stdout + stderr
  }

  /** Installs the tarballs in a profile that is new. Adding them takes seconds, so the result is kept. */
  async install(host: Host, plugins: readonly string[], profile = 'web'): Promise<void> {
    if (plugins.length === 0) return
    const tarballs = plugins.map(tarballOf)
    const hash = createHash('sha256').update(tarballs.join())
    for (const tarball of tarballs) hash.update(readFileSync(tarball))
    const shelf = join(setup.scratch, 'profiles', [host.version, profile, ...plugins].join('+'))
    const kept = join(shelf, hash.digest('hex').slice(0, 16))
    if (existsSync(kept)) return cpSync(kept, this.profile(profile), { recursive: true, verbatimSymlinks: true })

    await this.plugin(host, ['add', ...tarballs], profile)
    mkdirSync(shelf, { recursive: true })
    const copy = mkdtempSync(join(shelf, 'copying-'))
    cpSync(this.profile(profile), copy, { recursive: true, verbatimSymlinks: true })
    try {
      renameSync(copy, kept)
    } catch {
      // Another test file kept the same profile first.
      rmSync(copy, { recursive: true })
    }
  }

  /** Replaces the profile's patch file, which a running host reloads. */
  writePatch(host: Host, rows: PatchRow[], profile = 'web'): void {
    const folder = this.profile(profile)
    mkdirSync(folder, { recursive: true })
    const welcome = profile === 'web' ? this.#skipWelcome(host) : []
    const unusable = isMid(host) ? UNUSABLE_IN_MID.map((id) => ({ id, disabled: true })) : []
    writeFileSync(join(folder, 'next.patch'), JSON.stringify([...welcome, ...unusable, ...rows], null, 2))
    renameSync(join(folder, 'next.patch'), join(folder, 'cordis.patch.yml'))
  }

  /** A new home shows a notice over the whole page until it is marked as read. */
  #skipWelcome(host: Host): PatchRow[] {
    if (!isOld(host) && !isMid(host))
      return [{ id: 'ui-settings-general', config: { welcomeNoticeVersion: '2026-09-28.1' } }]
    const settings = join(this.path, 'settings.yaml')
    if (!existsSync(settings)) writeFileSync(settings, 'ui-onboarding:\n  welcomeNoticeVersion: "2026-08-13.1"\n')
    return []
  }

  remove(): void {
    rmSync(this.user, { recursive: true, force: true, maxRetries: 5 })
  }
}

// The config that a plugin follows, which changes while the plugin runs.

import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { Failure } from '../failure.ts'
import { ProfileRow } from '../host/adapter/config-row.ts'
import type { Json } from '../host/dsh.ts'
import { storageFolder } from '../host/home.ts'
import type { PluginWith } from '../host/plugin.ts'
import { Saver } from '../host/saver.ts'
import type { Adopted, Services, Words } from './addon.d.ts'
import { type Changes, draftPath, type Form, mistakeHeading, settingsPath } from './wire.ts'

export class Settings {
  /** The config to follow. It is null when the typed one has a mistake, and no other is safe to use. */
  config: Adopted['config'] = null
  /** The mistake, and what is done about it. */
  mistake: Words | null = null

  readonly #plugin: PluginWith<Services>
  readonly #service: Services['settings']['methods']
  readonly #row: ProfileRow
  readonly #saver: Saver
  readonly #show: () => void
  readonly #listeners: (() => void)[] = []
  #typed: unknown
  #inFile: Words | null = null
  #fromPlugin: Words | null = null

  /** `show` is called when `mistake` changes. */
  constructor(plugin: PluginWith<Services>, show: () => void) {
    this.#plugin = plugin
    this.#show = show
    this.#row = new ProfileRow(plugin.ctx, plugin.name)
    const file = join(storageFolder(plugin.name), 'last-good-config.json')
    this.#service = plugin.open('settings', { file, profile: this.#row.profile })
    this.#saver = new Saver(plugin, 'the last good config', () => {})
    plugin.ctx.effect(() => () => this.#saver.stop())
    this.#row.onPatchesChanged(() => plugin.attempt('read the config', () => this.take(this.#typed)))
    plugin.route(settingsPath(plugin.name), {
      GET: () => this.#form({}),
      POST: ({ body }) => this.#save(changesIn(body)),
    })
    plugin.route(draftPath(plugin.name), { POST: ({ body }) => this.#form(changesIn(body)) })
  }

  /** Calls `listener` when `config` changes. */
  onChange(listener: () => void): void {
    this.#listeners.push(listener)
  }

  /** Takes the config that the host has read. */
  take(typed: unknown): void {
    this.#typed = typed
    const { config, mistake, needsSaving } = this.#service.adopt({
      config: typed ?? null,
      row: this.#row.read(),
      files: this.#row.files,
    })
    if (needsSaving) this.#saver.save(() => this.#service.saveLastGood())
    const isNew = !isDeepStrictEqual(config, this.config)
    this.config = config
    this.#inFile = mistake
    if (isNew) for (const listener of this.#listeners) listener()
    this.#report()
    if (isNew) this.#plugin.changed()
  }

  /** Reports a mistake that only the plugin can find. Null says that it has been mended. */
  setOwnMistake(mistake: Words | null): void {
    this.#fromPlugin = mistake
    this.#report()
  }

  #report(): void {
    const mistake = this.#inFile ?? this.#fromPlugin
    if (isDeepStrictEqual(mistake, this.mistake)) return
    this.mistake = mistake
    const language = Intl.DateTimeFormat().resolvedOptions().locale.startsWith('zh') ? 'zh' : 'en'
    if (mistake)
      console.error(`${mistakeHeading(this.#plugin.name)[language]} ${mistake[language]} (${this.#row.file})`)
    this.#show()
  }

  #form(changes: Changes): Form {
    const { id, file, canSave } = this.#row
    return { keys: this.#service.keys(), ...this.#service.draft({ id, changes }), canSave, file }
  }

  async #save(changes: Changes): Promise<Form> {
    const { keys, draft, canSave, file } = this.#form(changes)
    // Whoever can reach a route must not get to choose a program for DSH to run.
    const before = this.#form({}).draft.config
    const isNew = (name: string) => name in draft.config && !isDeepStrictEqual(draft.config[name], before[name])
    const program = keys.find(({ name, kind }) => kind.type === 'custom' && kind.name === 'program' && isNew(name))
    if (program) throw new Failure('file-only', `${program.name} can be set only in ${file}`, 403)
    const [mistake] = draft.mistakes
    if (mistake) throw new Failure('bad-config', mistake.text.en)
    if (!canSave) throw new Failure('cannot-save', `this DSH cannot save a config. Edit ${file}`, 501)
    this.#service.expect(draft.config)
    await this.#row.save(draft.config, this.#typed)
    this.take(this.#typed)
    await this.#saver.tried()
    return this.#form({})
  }
}

/** The changes are not checked here, since the addon says what is wrong with them. */
function changesIn(body: Json): Changes {
  return (body as { changes?: Changes } | null)?.changes as Changes
}

// Keeps the schedule of tries on disk, and takes over that of any DSH on this home that has closed.

import { messageOf } from '../../kit/failure.ts'
import { thisProcess } from '../../kit/holding/processes.ts'
import { whenBooted } from '../../kit/host/adapter/other-plugins.ts'
import { isHeadless } from '../../kit/host/adapter/process.ts'
import { storageFolder } from '../../kit/host/home.ts'
import type { PluginWith } from '../../kit/host/plugin.ts'
import { Saver } from '../../kit/host/saver.ts'
import type { Services } from '../addon.d.ts'

/** Nothing tells us when another process ends, or unlocks the file. */
const LOOK_AGAIN_MS = 3000

export class StoredRetries {
  readonly rules: Services['outages']['methods']
  readonly saver: Saver
  /** Resolves once the file has been read, and every holder can be asked about the sessions in it. */
  readonly restored: Promise<void>

  readonly #plugin: PluginWith<Services>
  readonly #onTaken: () => void
  #timer: NodeJS.Timeout | undefined
  #hasOwnPart = false
  #isStopped = false
  #warned = ''

  constructor(plugin: PluginWith<Services>, onTaken: () => void) {
    this.#plugin = plugin
    this.#onTaken = onTaken
    this.rules = plugin.open('outages', { folder: storageFolder(plugin.name), process: thisProcess(plugin).name })
    this.saver = new Saver(plugin, 'the schedule of tries', plugin.changed)
    this.restored = isHeadless(plugin.ctx) ? Promise.resolve() : this.#takeOver()
  }

  save(): void {
    this.saver.save(async () => {
      await this.restored
      const damage = await this.rules.save()
      this.#hasOwnPart = true
      if (damage) this.#plugin.warn(damage)
    })
  }

  stop(): Promise<void> {
    this.#isStopped = true
    clearTimeout(this.#timer)
    return this.saver.stop()
  }

  async #takeOver(): Promise<void> {
    const { ctx, warn, attempt } = this.#plugin
    let isDone = false
    try {
      const { name, others } = thisProcess(this.#plugin)
      // In this order, a process that starts meanwhile is not taken for one that has ended.
      const owners = await this.rules.processes()
      const running = await others()
      // This process has a part already if the plugin was disabled and enabled.
      const ended = owners.filter((owner) => (owner === name ? !this.#hasOwnPart : !running.includes(owner)))
      if (ended.length > 0) {
        await whenBooted(ctx)
        if (this.#isStopped) return
        await this.rules.adopt(ended)
        attempt('try the requests again', this.#onTaken)
      }
      this.#hasOwnPart = true
      isDone = !owners.some((owner) => running.includes(owner))
    } catch (error) {
      const cause = messageOf(error)
      if (cause !== this.#warned)
        warn(`could not read the schedule of tries, so its sessions wait for Resume: ${cause}`)
      this.#warned = cause
      isDone = ['store-damaged', 'store-newer'].includes((error as { code?: string }).code ?? '')
    }
    if (!isDone && !this.#isStopped) this.#timer = setTimeout(() => void this.#takeOver(), LOOK_AGAIN_MS).unref()
  }
}

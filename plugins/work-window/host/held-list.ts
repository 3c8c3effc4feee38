// The stored list of held sessions. Each belongs to one DSH process, which alone loads and wakes it.

import { messageOf } from '../../kit/failure.ts'
import { thisProcess } from '../../kit/holding/processes.ts'
import { isHeadless } from '../../kit/host/adapter/process.ts'
import type { PluginWith } from '../../kit/host/plugin.ts'
import { Saver } from '../../kit/host/saver.ts'
import type { Services } from '../addon.d.ts'
import type { WindowService } from './gate.ts'

/** Nothing tells us when another process ends or unlocks the list, so we look again this often. */
const LOOK_AGAIN_MS = 3000

export class HeldList {
  readonly saver: Saver

  readonly #plugin: PluginWith<Services>
  readonly #window: WindowService
  #timer: NodeJS.Timeout | undefined
  #isStopped = false
  #said = ''

  constructor(plugin: PluginWith<Services>, window: WindowService) {
    this.#plugin = plugin
    this.#window = window
    this.saver = new Saver(plugin, 'the list of held sessions', plugin.changed)
  }

  /** Takes over the sessions that no running DSH has, now and when one closes. `onTaken` is called after each look. */
  async takeOver(onTaken: () => void): Promise<void> {
    // A headless run must wake none but its own.
    if (isHeadless(this.#plugin.ctx)) return
    let news = ''
    let isDone = false
    try {
      const { folder, name, others } = thisProcess(this.#plugin)
      await others()
      const elsewhere = await this.#window.restore({ folder, name })
      isDone = elsewhere === 0
      if (!isDone)
        news = `another DSH on this home has ${elsewhere} held, and this one leaves them to it until it closes`
    } catch (error) {
      news = `could not find the held sessions: ${messageOf(error)}`
      isDone = ['store-damaged', 'store-newer'].includes((error as { code?: string }).code ?? '')
    }
    if (this.#isStopped) return
    if (news !== this.#said) this.#plugin.changed()
    if (news && news !== this.#said) this.#plugin.warn(news)
    this.#said = news
    if (!isDone) this.#timer = setTimeout(() => void this.takeOver(onTaken), LOOK_AGAIN_MS).unref()
    this.#plugin.attempt('watch the window', onTaken)
  }

  add(sessionId: string): void {
    this.#save(sessionId, async () => {
      const { name, others } = thisProcess(this.#plugin)
      // This registers the process. Before that, the others would think that the session has no owner, and take it
      // over.
      await others()
      await this.#window.remember({ sessionId, owner: name, now: Date.now() })
    })
  }

  remove(sessionId: string): void {
    this.#save(sessionId, () => this.#window.forget(sessionId))
  }

  saveOrder(): void {
    this.#save('', () => this.#window.saveOrder())
  }

  stop(): Promise<void> {
    this.#isStopped = true
    clearTimeout(this.#timer)
    return this.saver.stop()
  }

  #save(sessionId: string, write: () => Promise<unknown>): void {
    if (!isHeadless(this.#plugin.ctx)) this.saver.save(write, sessionId)
  }
}

// Gets writes onto the disk, one at a time, and tries a failed one again until it works.

import { messageOf } from '../failure.ts'
import type { HomeRisk } from '../holding/closing-text.ts'
import type { Plugin } from './plugin.ts'

const RETRY_MS = 2000

export class Saver {
  /** Why the last try failed, until one succeeds. */
  failure: string | undefined

  readonly #plugin: Plugin
  readonly #what: string
  readonly #onChange: () => void
  readonly #due = new Map<string, () => Promise<unknown>>()
  #round: Promise<void> | undefined
  #timer: NodeJS.Timeout | undefined
  #isStopped = false

  /** `onChange` is called when everything has been written, and when a try fails. */
  constructor(plugin: Plugin, what: string, onChange: () => void) {
    this.#plugin = plugin
    this.#what = what
    this.#onChange = onChange
  }

  get isSaved(): boolean {
    return this.#due.size === 0
  }

  /** `write` takes the place of one with the same key that is still due. */
  save(write: () => Promise<unknown>, key = ''): void {
    this.#due.set(key, () => write())
    this.#start()
  }

  /** Resolves once all that is due has been written, or a try has failed. */
  async tried(): Promise<void> {
    await this.#round
  }

  closeRisks(): HomeRisk[] {
    if (this.isSaved) return []
    return [this.failure === undefined ? { risk: 'saving' } : { risk: 'store', detail: this.failure }]
  }

  /** Makes one last try. */
  stop(): Promise<void> {
    this.#isStopped = true
    if (!this.isSaved) this.#start()
    return this.tried()
  }

  #start(): void {
    clearTimeout(this.#timer)
    this.#round ??= this.#writeAll()
  }

  async #writeAll(): Promise<void> {
    // Changes come in bursts, and one write covers all that happen before this goes on.
    await Promise.resolve()
    try {
      // A map's loop also visits what is added while it runs.
      for (const [key, write] of this.#due) {
        await write()
        const latest = this.#due.get(key)
        this.#due.delete(key)
        if (latest && latest !== write) this.#due.set(key, latest)
      }
      this.failure = undefined
    } catch (error) {
      if (this.failure === undefined && !this.#isStopped) {
        this.#plugin.warn(`could not save ${this.#what}, and will keep trying: ${messageOf(error)}`)
      }
      this.failure = messageOf(error)
      if (!this.#isStopped) this.#timer = setTimeout(() => this.#start(), RETRY_MS).unref()
    }
    this.#round = undefined
    if (!this.#isStopped) this.#plugin.attempt(`save ${this.#what}`, this.#onChange)
  }
}

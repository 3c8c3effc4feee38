// A headless run has no page, so it says in the terminal why it waits.

import type { Plugin } from '../../kit/host/plugin.ts'

/** What a shell reports for a process that SIGTERM ended. */
const TERMINATED = 143

export class HeadlessWait {
  readonly #plugin: Plugin
  #stopWatching: (() => void) | undefined

  constructor(plugin: Plugin) {
    this.#plugin = plugin
  }

  begin(why: string): void {
    if (this.#stopWatching) return
    this.#plugin.warn(why)
    // DSH exits with 0 on SIGTERM, which a script would take for a finished task.
    const fail = () => {
      this.#plugin.warn('stopped while waiting, so the task is not done')
      process.once('exit', () => {
        process.exitCode ||= TERMINATED
      })
    }
    this.#stopWatching = this.#plugin.ctx.effect(() => {
      process.once('SIGTERM', fail)
      return () => process.off('SIGTERM', fail)
    })
  }

  end(): void {
    this.#stopWatching?.()
    this.#stopWatching = undefined
  }
}

// The addon's service, and the logs that it is given, cut down to the events that it needs.

import { Failure, messageOf } from '../../kit/failure.ts'
import { spokenId, withoutStream } from '../../kit/host/adapter/event-shapes.ts'
import { readSession, type WholeLog } from '../../kit/host/adapter/events.ts'
import type { Plugin } from '../../kit/host/plugin.ts'
import type { Conversation, Log, Services, Status } from '../addon.d.ts'

export class Versions {
  readonly plugin: Plugin
  readonly store: Services['versions']['methods']
  /** The sessions of versions that are known to be gone. */
  readonly deleted = new Set<string>()
  readonly #eventTypes: Set<string>
  /** Caches the workspace of each session that is not in memory, since a page may ask for it at every change. */
  readonly #folders = new Map<string, string | undefined>()
  readonly #reportedFiles = new Set<string>()

  constructor(plugin: Plugin, store: Services['versions']['methods']) {
    this.plugin = plugin
    this.store = store
    this.#eventTypes = new Set(store.eventTypes())
  }

  /** Also tells the terminal of each damaged file, once. */
  async status(sessionId: string): Promise<Status> {
    const status = await this.store.status(sessionId)
    for (const file of status.damagedFiles.filter((file) => !this.#reportedFiles.has(file))) {
      this.#reportedFiles.add(file)
      this.plugin.warn(`a damaged file of versions is kept as ${file}`)
    }
    return status
  }

  async readWholeLog(sessionId: string): Promise<WholeLog> {
    return readSession(this.plugin.ctx, sessionId).catch(refuseSession)
  }

  async readLog(sessionId: string): Promise<Log> {
    return this.slim(await this.readWholeLog(sessionId))
  }

  async latestMessageId(sessionId: string): Promise<string | undefined> {
    const latest = (await this.readWholeLog(sessionId)).events.findLast(spokenId)
    return latest && spokenId(latest)
  }

  async storedFolder(sessionId: string): Promise<string | undefined> {
    if (!this.#folders.has(sessionId)) this.#folders.set(sessionId, (await this.readWholeLog(sessionId)).header.cwd)
    return this.#folders.get(sessionId)
  }

  conversation(log: WholeLog): Conversation {
    return { log: this.slim(log), deleted: [...this.deleted] }
  }

  /** Streamed chunks and tool output are nearly all of a log, and none of it has to cross to Rust. */
  slim({ header, events }: WholeLog): Log {
    const last = events.length - 1
    const needed = events.filter(({ type }, index) => this.#eventTypes.has(type) || index === last)
    return { header, events: needed.map(withoutStream) }
  }
}

export function refuseSession(error: unknown): never {
  throw new Failure('session-unavailable', messageOf(error), 409)
}

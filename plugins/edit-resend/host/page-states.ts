// What the page is told of each session. A turn costs nothing here unless a page shows its conversation.

import { setTimeout as sleep } from 'node:timers/promises'
import { holds, PAUSE } from '../../kit/holding/registry.ts'
import { findAgent } from '../../kit/host/adapter/agents.ts'
import { archivedSessions, isArchived } from '../../kit/host/adapter/archive.ts'
import { deliveredBy, endsTurn, isReply } from '../../kit/host/adapter/event-shapes.ts'
import { isSubagent } from '../../kit/host/adapter/subagents.ts'
import type { SessionState } from '../page-state.ts'
import type { Files } from './files.ts'
import type { Versions } from './versions.ts'

/** How long to wait for a page to move to the new session. A slower one follows once the old session is archived. */
const REDIRECT_MS = 2000

type FromLog = Pick<SessionState, 'pagers' | 'isSubagent' | 'hasReply'>

export class PageStates {
  readonly importFailures: string[] = []

  readonly #versions: Versions
  readonly #files: Files
  /** What was read from each session's log, until that session changes. */
  readonly #known = new Map<string, Promise<FromLog>>()
  /** Where to send a page, by the session that its conversation is leaving. */
  readonly #redirects = new Map<string, { to: string; arrive(): void }>()

  constructor(versions: Versions, files: Files) {
    const { ctx, changed } = versions.plugin
    this.#versions = versions
    this.#files = files
    ctx.effect(() => holds.subscribe((sessionId) => this.#known.has(sessionId) && changed()))
    ctx.on('session/event', ({ id }, event) => {
      if (this.#known.has(id) && (deliveredBy(event) || endsTurn(event)) && this.#known.delete(id)) changed()
    })
  }

  async of(sessionId: string): Promise<SessionState> {
    const { plugin } = this.#versions
    for (const { to, arrive } of this.#redirects.values()) if (to === sessionId) arrive()
    const { hasVersions, ...status } = await this.#versions.status(sessionId)
    const movedTo = this.#redirects.get(sessionId)?.to ?? (hasVersions ? await this.#visibleInstead(sessionId) : null)
    const fromLog = movedTo
      ? { pagers: [], isSubagent: false, hasReply: false }
      : await this.#fromLog(sessionId, hasVersions)
    const agent = findAgent(plugin.ctx, sessionId)
    const paused = agent !== undefined && holds.view(agent).holders.includes(PAUSE)
    const files = await this.#files.state(sessionId)
    return { ...status, ...fromLog, paused, movedTo, files, importFailures: this.importFailures }
  }

  versionsChanged(): void {
    this.#known.clear()
    this.#versions.plugin.changed()
  }

  /** Sends the pages that show `from` to `to`, and resolves when one is there. */
  async redirect(from: string, to: string): Promise<void> {
    const arrived = Promise.withResolvers<void>()
    this.#redirects.set(from, { to, arrive: arrived.resolve })
    this.#versions.plugin.changed()
    await Promise.race([arrived.promise, sleep(REDIRECT_MS, undefined, { ref: false })])
  }

  stopRedirecting(from: string): void {
    this.#redirects.delete(from)
    this.#versions.plugin.changed()
  }

  async #visibleInstead(sessionId: string): Promise<string | null> {
    const { plugin, store } = this.#versions
    if (!isArchived(plugin.ctx, sessionId)) return null
    return store.visibleSession({ sessionId, archived: [...archivedSessions(plugin.ctx)] })
  }

  #fromLog(sessionId: string, hasVersions: boolean): Promise<FromLog> {
    const versions = this.#versions
    async function read(): Promise<FromLog> {
      const log = await versions.readWholeLog(sessionId)
      const pagers = hasVersions ? await versions.store.pagers(versions.conversation(log)) : []
      return { pagers, isSubagent: isSubagent(log), hasReply: log.events.some(isReply) }
    }
    const known = this.#known.get(sessionId) ?? read()
    this.#known.set(sessionId, known)
    known.catch(() => this.#known.get(sessionId) === known && this.#known.delete(sessionId))
    return known
  }
}

// Stops and archives the version that an edit leaves, and keeps it from running out of sight.

import { once } from 'node:events'
import { messageOf } from '../../kit/failure.ts'
import { openSession } from '../../kit/holding/open-session.ts'
import { holds } from '../../kit/holding/registry.ts'
import { cancelTurn, findAgent, flush, whenIdle } from '../../kit/host/adapter/agents.ts'
import { archiveSession, isArchived } from '../../kit/host/adapter/archive.ts'
import { stopWorkNow } from '../../kit/host/adapter/background-work.ts'
import { appendEvents, type ForkedAgent, removeStoredCopy } from '../../kit/host/adapter/fork.ts'
import { disarmGoal } from '../../kit/host/adapter/goals.ts'
import { putFirst, removeMessage, send, waitingIn } from '../../kit/host/adapter/inbox.ts'
import { senderOf } from '../../kit/host/adapter/senders.ts'
import { saveListing, titleOf } from '../../kit/host/adapter/titles.ts'
import type { Agent, PreStep, SessionHeader } from '../../kit/host/dsh.ts'
import type { Edit } from '../addon.d.ts'
import type { Versions } from './versions.ts'

/** With this cause, holding puts the messages that the turn had claimed back in the queue. */
const STOPPED = { kind: 'hook', reason: 'held by dsh-bridle-edit-resend' } as const

export class OldVersions {
  readonly #versions: Versions
  /** For each session that an edit may leave, a promise of whether it does. */
  readonly #leaving = new Map<string, PromiseWithResolvers<boolean>>()
  /** The sessions that we forked. Each keeps a whole log in memory, so it is unloaded when its version is left. */
  readonly #forks = new Map<string, ForkedAgent>()

  constructor(versions: Versions) {
    this.#versions = versions
    versions.plugin.ctx.on('agent/pre-step', async (step, next) => {
      if (!(await this.#mustNotRun(step))) return next()
      const waiting = new Set(waitingIn(step.agent).map(({ id }) => id))
      const typed = step.messages.filter((message) => senderOf(message) === 'person' && !waiting.has(message.id))
      putFirst(step.agent, 'next-turn', typed)
      return { kind: 'reject' }
    })
  }

  keep(fork: ForkedAgent): void {
    this.#forks.set(fork.agent.id, fork)
  }

  /** From now on its next step waits to learn whether the edit goes through. */
  prepareToLeave(sessionId: string): void {
    this.#leaving.set(sessionId, Promise.withResolvers())
  }

  stopLeaving(sessionId: string): void {
    this.#leaving.get(sessionId)?.resolve(false)
    this.#leaving.delete(sessionId)
  }

  /** Gives nothing for a session that has been deleted. */
  async open(sessionId: string): Promise<Agent | undefined> {
    return openSession(this.#versions.plugin.ctx, sessionId).catch((error) => {
      if (error?.code !== 'unknown-session') throw error
      return undefined
    })
  }

  async stop(sessionId: string): Promise<void> {
    const { ctx } = this.#versions.plugin
    const agent = findAgent(ctx, sessionId)
    if (agent) {
      disarmGoal(ctx, agent)
      cancelTurn(agent, STOPPED)
    }
    this.#leaving.get(sessionId)?.resolve(true)
    if (agent) await whenIdle(agent)
  }

  /** Archiving does this too, but a restore comes before that, and nothing may write after it. */
  async stopBackgroundWork(sessionId: string): Promise<void> {
    await stopWorkNow(this.#versions.plugin.ctx, sessionId)
  }

  /** A new version takes over the queue. One that is only switched away from keeps its own. */
  async archive(edit: Edit, to: Agent): Promise<void> {
    const { ctx } = this.#versions.plugin
    const from = await this.open(edit.from)
    const carried = new Set(edit.messages.map(({ id }) => id))
    const typed = () =>
      from && edit.destination.kind === 'new' ? waitingIn(from).filter((it) => senderOf(it) === 'person') : []
    async function passOnQueue(): Promise<void> {
      const leaving = typed()
      for (const message of leaving.filter(({ id }) => !carried.has(id))) {
        carried.add(message.id)
        if (!waitingIn(to).some(({ id }) => id === message.id)) send(to, 'next-turn', message, edit.runs)
      }
      // The old session lets go of its holds and messages only once the new one has them on disk.
      await flush(ctx, to.session)
      if (from) for (const { id } of leaving) removeMessage(from, id)
    }

    await passOnQueue()
    if (!from) return
    holds.retire(from)
    await this.#markAsOld(from)
    await flush(ctx, from.session)
    await archiveSession(ctx, from.id)
    // If a subagent or a command ended since the first `retire`, its report has left the old version a run to make.
    holds.retire(from)
    if (typed().length > 0) await passOnQueue()
    this.#versions.plugin.attempt('save the list of sessions', () => saveListing(ctx, from.session))
    await this.unload(from.id)
  }

  async unload(sessionId: string): Promise<void> {
    const fork = this.#forks.get(sessionId)
    this.#forks.delete(sessionId)
    await fork
      ?.dispose()
      .catch((error) => this.#versions.plugin.warn(`could not unload ${sessionId}: ${messageOf(error)}`))
  }

  /**
   * Deletes a spare copy. A host that can't reopen a session makes one at each switch, which would otherwise pile up.
   */
  async removeCopy(header: SessionHeader): Promise<void> {
    const { ctx } = this.#versions.plugin
    if (isArchived(ctx, header.id) && !findAgent(ctx, header.id)) await removeStoredCopy(ctx, header)
  }

  async #markAsOld({ id, session }: Agent): Promise<void> {
    const { plugin, store } = this.#versions
    const title = titleOf(plugin.ctx, session)
    const renamed = title && (await store.oldTitle({ sessionId: id, title }))
    if (renamed) plugin.attempt('rename an old version', () => appendEvents(session, [renamed]))
  }

  /** Not every host stops an archived agent, which a late notice from a subagent would wake. */
  async #mustNotRun({ agent, signal }: PreStep): Promise<boolean> {
    const { plugin, store } = this.#versions
    const leaves = this.#leaving.get(agent.id)?.promise
    if (leaves && (signal.aborted || (await Promise.race([leaves, once(signal, 'abort')])))) return true
    return isArchived(plugin.ctx, agent.id) && store.status(agent.id).then(({ hasVersions }) => hasVersions, Boolean)
  }
}

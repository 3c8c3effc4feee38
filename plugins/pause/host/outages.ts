// Holds a session whose request has failed, and lets it go when the schedule of tries says so.

import { messageOf } from '../../kit/failure.ts'
import { openSession } from '../../kit/holding/open-session.ts'
import { activeDriver, holds, OUTAGE } from '../../kit/holding/registry.ts'
import { stopTask } from '../../kit/holding/stop-task.ts'
import { toState } from '../../kit/holding/view.ts'
import { findAgent } from '../../kit/host/adapter/agents.ts'
import { isArchived } from '../../kit/host/adapter/archive.ts'
import { runningSubagents } from '../../kit/host/adapter/background-work.ts'
import { isHeadless, isShuttingDown } from '../../kit/host/adapter/process.ts'
import {
  hasPickedAnotherModel,
  onAnswer,
  onRequestFailure,
  type RequestFailure,
} from '../../kit/host/adapter/retries.ts'
import { rootOf } from '../../kit/host/adapter/subagents.ts'
import type { Agent } from '../../kit/host/dsh.ts'
import type { PluginWith } from '../../kit/host/plugin.ts'
import type { Settings } from '../../kit/settings/settings.ts'
import type { RetryAction, RetryEvent, Services } from '../addon.d.ts'
import type { SessionOutage } from '../wire.ts'
import { StoredRetries } from './stored-retries.ts'

/** A timer stands still while the computer sleeps, so a long wait looks at the clock this often. */
const LONGEST_TIMER_MS = 1000

export class Outages {
  readonly stored: StoredRetries

  readonly #plugin: PluginWith<Services>
  readonly #rules: Services['outages']['methods']
  /** The sessions in the schedule. Keeping them here saves a call to Rust for each event of any other session. */
  #scheduled = new Set<string>()
  #timer: NodeJS.Timeout | undefined
  #isStopped = false

  constructor(plugin: PluginWith<Services>, settings: Settings) {
    const { ctx } = plugin
    this.#plugin = plugin
    this.stored = new StoredRetries(plugin, () => {
      this.#poll()
      for (const id of this.#scheduled) this.#lookSoon(id)
    })
    this.#rules = this.stored.rules
    this.#rules.configure(settings.config)
    settings.onChange(() => {
      this.#rules.configure(settings.config)
      this.#poll()
      activeDriver()?.changed()
    })

    // Nobody could resume a headless run, and its caller must learn of the failure.
    onRequestFailure(ctx, (failure, askHost) => (isHeadless(ctx) ? askHost() : this.#failed(failure, askHost)))
    onAnswer(ctx, (sessionId, provider) => {
      // Finding the agent is slow, and this runs for every reply.
      const agent = this.#scheduled.size > 0 && findAgent(ctx, sessionId)
      if (!agent) return
      const { id } = rootOf(ctx, agent)
      if (this.#scheduled.has(id)) this.#tell(id, { type: 'answered', provider })
    })
    ctx.on('agent/status', ({ agent }) => this.#lookSoon(rootOf(ctx, agent).id))
    ctx.on('agent/disposed', ({ agent }) => this.#rules.isTrying(agent.id) && this.#tell(agent.id, { type: 'gone' }))
    ctx.effect(() => holds.subscribe((id) => this.#lookSoon(id)))
  }

  get isInUse(): boolean {
    return this.#rules.isInUse()
  }

  describe(root: Agent): SessionOutage | null {
    const { outage } = holds.view(root)
    if (!outage) return null
    const { nextTry, alike } = this.#rules.outlook({ id: root.id, outage })
    return { ...outage, alike, nextTryInMs: nextTry === null ? null : Math.max(0, nextTry - Date.now()) }
  }

  /** A request that waits in place would be repeated as it was, so a new model needs a new step. */
  async takePickedModel(root: Agent): Promise<void> {
    const waitsInPlace = holds.view(root).outage && root.status === 'running'
    if (waitsInPlace && (await hasPickedAnotherModel(this.#plugin.ctx, root))) activeDriver()?.stopWaiting(root)
  }

  /** Call it just before the person's Resume lifts the hold. */
  resuming(root: Agent, withAlike: boolean): void {
    const { outage } = holds.view(root)
    if (!outage) return
    if (withAlike) this.#rules.handle({ id: root.id, event: { type: 'resumedAlike', outage }, now: Date.now() })
    this.#tell(root.id, { type: 'resumed' })
  }

  /** Gives up the task, with its subagents, and keeps the queue. */
  async stopTask(root: Agent): Promise<void> {
    const { outage, interrupted } = holds.view(root)
    if (!outage && !interrupted) return
    stopTask(this.#plugin.ctx, root)
    await holds.saved()
  }

  /** Call it while the plugin still holds. An agent that waits in place would otherwise go on. */
  stop(): Promise<void> {
    for (const id of this.#isOver() ? [] : this.#scheduled) this.#perform({ type: 'pause', id })
    this.#isStopped = true
    clearTimeout(this.#timer)
    return this.stored.stop()
  }

  /** Gives whether to make the request again. */
  async #failed({ agent, signal, request }: RequestFailure, askHost: () => Promise<boolean>): Promise<boolean> {
    const root = rootOf(this.#plugin.ctx, agent)
    // A try is one request, to which the host must not add its own round of retries.
    const isTry = this.#rules.isTrying(root.id) && this.#rules.outageOf(request) !== null
    if (!isTry && (await askHost())) return true
    await activeDriver()?.load(agent)
    const outage = this.#rules.outageOf(request)
    if (!outage || signal.aborted || this.#isOver()) return false
    activeDriver()?.holdFor(root, outage)
    // Holding may have turned off meanwhile, and a request that nothing holds would be repeated without rest.
    if (!holds.view(root).outage) return false
    this.#tell(root.id, { type: 'failed', outage, retryAfterMs: request.retryAfterMs ?? 0 })
    await activeDriver()?.judgeRetry(agent, signal)
    return !this.#isStopped
  }

  #tell(id: string, event: RetryEvent): void {
    if (this.#isOver()) return
    this.#rules.handle({ id, event, now: Date.now() })
    this.#poll()
  }

  #poll(): void {
    clearTimeout(this.#timer)
    if (this.#isOver()) return
    const { attempt, changed } = this.#plugin
    const now = Date.now()
    const { actions, deadline, hasChanged } = this.#rules.poll(now)
    if (deadline !== null) {
      const poll = () => attempt('try a request again', () => this.#poll())
      this.#timer = setTimeout(poll, Math.min(deadline - now, LONGEST_TIMER_MS))
    }
    if (!hasChanged) return
    this.#scheduled = new Set(this.#rules.sessions())
    this.stored.save()
    changed()
    for (const action of actions) this.#perform(action)
  }

  #perform({ type, id }: RetryAction): void {
    this.#plugin.attempt(`${type} ${id}`, () => {
      if (type === 'try') return this.#try(id)
      const root = findAgent(this.#plugin.ctx, id)
      return root && activeDriver()?.stopWaiting(root)
    })
  }

  async #try(id: string): Promise<void> {
    const { ctx, warn } = this.#plugin
    await this.stored.restored
    try {
      if (isArchived(ctx, id)) {
        this.#perform({ type: 'pause', id })
        return this.#tell(id, { type: 'gone' })
      }
      const root = await openSession(ctx, id)
      await this.takePickedModel(root)
      this.#look(root)
      if (!this.#isOver() && this.#rules.isTrying(id)) activeDriver()?.withdraw(root, OUTAGE)
      this.#lookSoon(id)
    } catch (error) {
      if (!this.#isOver()) warn(`${id} is not tried again: ${messageOf(error)}`)
      this.#tell(id, { type: 'gone' })
    }
  }

  /** Not at once: a session that has been let go is idle for a moment before it wakes. */
  #lookSoon(id: string): void {
    if (!this.#scheduled.has(id)) return
    const look = async () => {
      const root = this.#isOver() ? undefined : findAgent(this.#plugin.ctx, id)
      const loading = root && activeDriver()?.load(root)
      if (loading) await loading.then(() => this.#lookSoon(id))
      else if (root) this.#look(root)
    }
    setImmediate(() => this.#plugin.attempt(`look at ${id}`, look))
  }

  #look(root: Agent): void {
    if (this.#isOver()) return
    const isBusy = root.status === 'running' || runningSubagents(this.#plugin.ctx, root.id).length > 0
    const outage = this.#rules.look({ id: root.id, view: toState(holds.view(root)), isBusy })
    if (outage) activeDriver()?.holdFor(root, outage)
    this.#poll()
  }

  /** A shutdown stops every session, and the schedule must stay as it was before that. */
  #isOver(): boolean {
    return this.#isStopped || isShuttingDown(this.#plugin.ctx)
  }
}

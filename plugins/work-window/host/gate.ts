// Connects the addon's gate to holding: tells it what happens, keeps its timer, and carries out its actions.

import { messageOf } from '../../kit/failure.ts'
import { type Holding, installHolder } from '../../kit/holding/index.ts'
import { holds, WORK_WINDOW } from '../../kit/holding/registry.ts'
import { findAgent } from '../../kit/host/adapter/agents.ts'
import { waitingIn } from '../../kit/host/adapter/inbox.ts'
import { whenBooted } from '../../kit/host/adapter/other-plugins.ts'
import { isHeadless } from '../../kit/host/adapter/process.ts'
import { lookUpProvider } from '../../kit/host/adapter/provider.ts'
import { rootOf } from '../../kit/host/adapter/subagents.ts'
import { saveListing, setTitle, titleOf } from '../../kit/host/adapter/titles.ts'
import { folderOf } from '../../kit/host/adapter/tool-calls.ts'
import type { Agent } from '../../kit/host/dsh.ts'
import type { PluginWith } from '../../kit/host/plugin.ts'
import { Saver } from '../../kit/host/saver.ts'
import type { GateAction, GateEvent, Services } from '../addon.d.ts'
import { HeadlessWait } from './headless.ts'
import { HeldList } from './held-list.ts'
import { askToRun } from './question.ts'

export type WindowService = Services['window']['methods']

const RUN_NOW = { en: 'Run now', zh: '立即运行' }

export class Gate {
  readonly window: WindowService
  readonly holding: Holding
  /** Set by `followConfig`. It runs before a session's provider is judged, since the host's providers can change. */
  checkProviders: () => void = () => {}

  readonly #plugin: PluginWith<Services>
  readonly #headless: HeadlessWait
  readonly #list: HeldList
  readonly #saver: Saver
  readonly #questions = new Map<string, AbortController>()
  #state: 'booting' | 'on' | 'off' = 'booting'
  #timer: NodeJS.Timeout | undefined

  constructor(plugin: PluginWith<Services>, window: WindowService) {
    this.#plugin = plugin
    this.window = window
    this.#headless = new HeadlessWait(plugin)
    this.#list = new HeldList(plugin, window)
    this.#saver = new Saver(plugin, 'the record of costs and skipped windows', plugin.changed)
    const at = (root: Agent) => ({ sessionId: root.id, now: Date.now() })
    this.holding = installHolder(plugin, {
      name: WORK_WINDOW,
      holds: (root) => window.holds(at(root)),
      describe: (root) => window.describeWait(at(root)),
      needsPerson: (root) => window.needsPerson(at(root)),
      action: (root) => (window.mayRunNow(at(root)) ? { label: RUN_NOW, run: () => this.runNow(root.id) } : undefined),
      wakeNotice: (root) => window.wakeNotice(at(root)) ?? undefined,
      onPark: (root) => plugin.attempt(`hold ${root.id}`, () => this.#parked(root)),
      onRelease: (root) => this.release(root.id),
      onMove: (from) => this.release(from.id),
      closeRisks: () => [...this.#list.saver.closeRisks(), ...this.#saver.closeRisks()],
      onWait: (agent) => {
        const root = rootOf(plugin.ctx, agent)
        this.tellHeld(root)
        if (isHeadless(plugin.ctx)) this.#headless.begin(window.describeHeadlessWait(at(root)))
      },
    })
    plugin.ctx.effect(() => {
      plugin.attempt('watch the window', () => this.#start())
      return () => this.#stop()
    })
  }

  get isOn(): boolean {
    return this.#state !== 'off'
  }

  tell(sessionId: string, event: GateEvent): void {
    if (this.#state === 'off') return
    this.window.handle({ sessionId, event, now: Date.now() })
    // Poll later, since most events come from inside holding or the agent's loop, which an action calls back into.
    this.#pollIn(0)
  }

  tellHeld(root: Agent): void {
    const workspace = folderOf(this.#plugin.ctx, root.session) ?? root.id
    const hasStarted = holds.view(root).parkedTask || root.status === 'running'
    this.tell(root.id, { kind: 'described', workspace, hasStarted })
    this.tell(root.id, { kind: 'held' })
  }

  /** Polls the gate after a change that reached the addon without `tell`. */
  pollSoon(): void {
    this.#pollIn(0)
  }

  saveSpend(): void {
    this.#saver.save(() => this.window.saveSpend(Date.now()), 'spend')
  }

  /** Resolves once a new cap is on disk. Pass `root` if the cap may be lower, and so hold that session now. */
  async budgetChanged(root?: Agent): Promise<void> {
    this.saveSpend()
    if (root) this.holding.changed(root)
    await this.listed()
    this.#plugin.changed()
  }

  /** With `false`, takes a skip back. Throws a `Failure` if there is nothing to skip. */
  async skip(skips: boolean): Promise<void> {
    this.window.skip({ skips, now: Date.now() })
    this.#saver.save(() => this.window.saveSkip(), 'skip')
    if (skips) for (const question of this.#questions.values()) question.abort()
    await this.listed()
  }

  async move(sessionId: string, before: string | null): Promise<void> {
    this.tell(sessionId, { kind: 'moved', before })
    this.#list.saveOrder()
    await this.listed()
    this.#plugin.changed()
  }

  tellProvider(root: Agent, provider: string, subagent: boolean): void {
    this.checkProviders()
    this.tell(root.id, { kind: 'provider', provider, subagent })
  }

  configChanged(): void {
    const { ctx, attempt } = this.#plugin
    for (const [sessionId] of this.window.held()) {
      const root = findAgent(ctx, sessionId)
      if (root) attempt(`hold ${sessionId}`, () => this.#parked(root))
    }
    this.#pollIn(0)
  }

  runNow(sessionId: string): void {
    const agent = findAgent(this.#plugin.ctx, sessionId)
    const waiting = agent ? waitingIn(agent) : []
    this.tell(sessionId, { kind: 'runNow', messageIds: waiting.map(({ id }) => id) })
    if (agent && holds.view(agent).failure) this.holding.resume(agent)
  }

  release(sessionId: string): void {
    this.#questions.get(sessionId)?.abort()
    this.tell(sessionId, { kind: 'released' })
  }

  /** Resolves once every session that is held now is on the stored list, so that a restart would find it. */
  async listed(): Promise<void> {
    // If the first poll finds that a window has begun, holding parks the running sessions, and the second lists them.
    if (this.#state === 'on' && this.#poll()) this.#poll()
    await Promise.all([this.#list.saver.tried(), this.#saver.tried()])
  }

  /** Waits for DSH to finish starting before it wakes anything, since another plugin may hold the same sessions. */
  async #start(): Promise<void> {
    await this.#list.takeOver(() => this.#pollIn(0))
    if (this.window.held().length > 0) await whenBooted(this.#plugin.ctx)
    if (this.#state === 'off') return
    this.#state = 'on'
    this.#pollIn(0)
  }

  #stop(): Promise<unknown> {
    this.#state = 'off'
    clearTimeout(this.#timer)
    for (const question of this.#questions.values()) question.abort()
    // The shutdown may have caught a running session in a window, which must be found at the next start.
    this.#plugin.attempt('list the held sessions', () => {
      for (const [sessionId, action] of this.window.poll(Date.now()).actions) {
        if (action === 'remember' || action === 'hold') this.#list.add(sessionId)
      }
    })
    return Promise.all([this.#list.stop(), this.#saver.stop()])
  }

  async #parked(root: Agent): Promise<void> {
    // The person may have picked another model since the last step.
    const provider = this.window.needs().filtersProviders && (await lookUpProvider(this.#plugin.ctx, root))
    if (provider) this.tellProvider(root, provider, false)
    if (holds.view(root).parked) this.tellHeld(root)
    await this.#setFirstTitle(root)
  }

  /** DSH names a session only once its first prompt has run, so the sidebar would show held ones as untitled. */
  async #setFirstTitle(root: Agent): Promise<void> {
    const { ctx } = this.#plugin
    const { waiting, parkedTask } = holds.view(root)
    const title = !parkedTask && !titleOf(ctx, root.session) && this.window.titleFor(waiting[0]?.text ?? '')
    if (!title) return
    setTitle(ctx, root.session, title)
    await saveListing(ctx, root.session)
  }

  #pollIn(milliseconds: number | null): void {
    clearTimeout(this.#timer)
    if (milliseconds === null || this.#state !== 'on') return
    this.#timer = setTimeout(() => this.#plugin.attempt('watch the window', () => this.#poll()), milliseconds)
  }

  /** Gives whether there was anything to do. */
  #poll(): boolean {
    const { actions, timeoutMs, hasUnsavedSpend } = this.window.poll(Date.now())
    this.#pollIn(timeoutMs)
    if (hasUnsavedSpend && this.#saver.isSaved) this.saveSpend()
    for (const [sessionId, action] of actions) {
      this.#plugin.attempt(`${action} ${sessionId}`, () => this.#perform(sessionId, action))
    }
    if (actions.length > 0) this.#plugin.changed()
    return actions.length > 0
  }

  #perform(sessionId: string, action: GateAction): unknown {
    switch (action) {
      case 'remember':
        return this.#list.add(sessionId)
      case 'forget':
        return this.#list.remove(sessionId)
      case 'hold': {
        const agent = findAgent(this.#plugin.ctx, sessionId)
        return agent && this.holding.changed(agent)
      }
      case 'ask':
        return this.#ask(sessionId)
      case 'load':
        return this.#load(sessionId)
      case 'wake':
        this.#questions.get(sessionId)?.abort()
        this.#headless.end()
        return this.#load(sessionId)
    }
  }

  /** Holding asks the gate whether the session may go on, so loading and waking are one call. */
  async #load(sessionId: string): Promise<void> {
    try {
      const outcome = await this.holding.wake(sessionId)
      const agent = findAgent(this.#plugin.ctx, sessionId)
      const view = outcome !== 'archived' && agent ? holds.view(agent) : undefined
      // Report the hold before `loaded`, since after that the gate may wake the session.
      if (agent && view?.parked && view.holders.includes(WORK_WINDOW)) this.tellHeld(agent)
      this.tell(sessionId, { kind: 'loaded' })
      if (view?.failure) this.tell(sessionId, { kind: 'stalled', cause: view.failure })
      else if (!view?.parked) this.release(sessionId)
    } catch (error) {
      this.tell(sessionId, { kind: 'loadFailed', cause: messageOf(error) })
    }
    this.#plugin.changed()
  }

  async #ask(sessionId: string): Promise<void> {
    const agent = findAgent(this.#plugin.ctx, sessionId)
    if (!agent || this.#questions.has(sessionId)) return
    const question = new AbortController()
    this.#questions.set(sessionId, question)
    const asked = askToRun(this.#plugin.ctx, this.window, agent, question.signal)
    const answer = await asked.finally(() => this.#questions.delete(sessionId))
    if (answer === 'runNow') this.runNow(sessionId)
    if (answer === 'skip') await this.skip(true)
  }
}

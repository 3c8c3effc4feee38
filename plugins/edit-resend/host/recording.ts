// Has the workspace captured around each tool call that may change it. Nothing here may fail a turn.

import { join, sep } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../../kit/failure.ts'
import { isHoldNotice } from '../../kit/holding/registry.ts'
import { liveAgents } from '../../kit/host/adapter/agents.ts'
import { spokenId } from '../../kit/host/adapter/event-shapes.ts'
import { noticeFor } from '../../kit/host/adapter/parking.ts'
import { senderOf } from '../../kit/host/adapter/senders.ts'
import { isSubagent, rootOf } from '../../kit/host/adapter/subagents.ts'
import { aroundChangingTools, beforeFileWrite, folderOf } from '../../kit/host/adapter/tool-calls.ts'
import type { Agent, PreStep, PreStepDecision } from '../../kit/host/dsh.ts'
import { dshHome } from '../../kit/host/home.ts'
import type { Settings } from '../../kit/settings/settings.ts'
import type { SkippedStep, ToolStep } from '../addon.d.ts'
import type { Versions } from './versions.ts'

/** A capture gives up after ten seconds, unless the disk itself hangs. */
const PATIENCE_MS = 15_000
const DAY_MS = 24 * 60 * 60 * 1000

/** One root session, together with its subagents. */
interface Work {
  /** Its calls to the addon, which must not overlap. */
  queue: Promise<unknown>
  runningTools: number
  step?: ToolStep | undefined
  /** The steps that could not be recorded, until the store has taken note of that. */
  missed: SkippedStep[]
  isWorking: boolean
  /** The id of its latest prompt or reply. */
  anchor?: string | undefined
}

export class Recording {
  readonly #versions: Versions
  readonly #settings: Settings
  readonly #ready: Promise<unknown>
  readonly #work = new Map<string, Work>()
  #isOn = false
  #expiredAt = 0
  #lastWarning = ''

  constructor(versions: Versions, settings: Settings) {
    const { plugin, store } = versions
    const { ctx } = plugin
    this.#versions = versions
    this.#settings = settings
    const configure = () => {
      this.#isOn = settings.config !== null && store.configure({ config: settings.config, home: dshHome() })
    }
    configure()
    settings.onChange(configure)
    this.#ready = store.recoverFiles().catch((error) => this.#warn('finish with the files of the last run', error))
    void this.#ready.then(() => this.#tidy())

    ctx.on('session/event', ({ id }, event) => {
      const work = this.#work.get(id)
      if (work) work.anchor = spokenId(event) ?? work.anchor
    })
    ctx.on('agent/status', ({ agent }) => this.#statusChanged(rootOf(ctx, agent)))
    ctx.on('agent/disposed', ({ agent }) => {
      this.#statusChanged(rootOf(ctx, agent), agent)
      const work = this.#work.get(agent.id)
      void work?.queue.then(() => work.isWorking || work.missed.length > 0 || this.#work.delete(agent.id))
    })
    ctx.on('agent/pre-step', async (step, next) => this.#withNotice(step, await next()))
    aroundChangingTools(ctx, (agent, run) => this.#around(agent, run))
    beforeFileWrite(ctx, (agent, file) => {
      const sessionId = rootOf(ctx, agent).id
      return this.#record(sessionId, this.#work.get(sessionId)?.step, () => store.announce({ sessionId, file }))
    })
  }

  /** Settles once what a crash left half done has been dealt with. */
  get ready(): Promise<unknown> {
    return this.#ready
  }

  /** Records what a session's tools have done so far. With `ends`, nothing that they do later counts. */
  async catchUp(sessionId: string, { ends = false } = {}): Promise<void> {
    const { store } = this.#versions
    const work = this.#work.get(sessionId)
    if (!work) return
    const { step } = work
    if (ends) work.step = undefined
    await this.#inTurn(
      sessionId,
      async () => step && (ends ? store.endStep(sessionId) : work.step && store.beginStep(work.step)),
    )
  }

  async #around(agent: Agent, run: () => Promise<unknown>): Promise<unknown> {
    const { plugin, store } = this.#versions
    const root = rootOf(plugin.ctx, agent)
    const work = this.#of(root.id)
    const [folder, anchor] = [folderOf(plugin.ctx, root.session), await this.#anchorOf(root.id)]
    if (!folder || !anchor) return run()
    const step = { sessionId: root.id, anchor, folder }
    if (!this.#isOn) {
      work.missed.push({ step, code: 'off', cause: 'checkpoints were off' })
      await this.#inTurn(root.id, async () => {})
      return run()
    }
    const own = folderOf(plugin.ctx, agent.session) ?? folder
    if (!join(own, sep).startsWith(join(folder, sep))) {
      work.missed.push({ step, code: 'other-folder', cause: `a subagent worked in ${own}` })
    }
    // Calls that run side by side share one step.
    const isNew = work.step?.anchor !== anchor || work.step.folder !== folder
    work.runningTools += 1
    work.step = step
    await this.#record(root.id, step, async () => isNew && store.beginStep(step))
    try {
      return await run()
    } finally {
      work.runningTools -= 1
      const last = work.runningTools === 0 ? work.step : undefined
      if (last) work.step = undefined
      await this.#record(root.id, last, () => store.endStep(root.id))
      if (last) this.#tidy()
    }
  }

  async #record(sessionId: string, step: ToolStep | undefined, call: () => Promise<unknown>): Promise<void> {
    if (!step) return
    const missed = (code: string, cause: string) => this.#of(sessionId).missed.push({ step, code, cause })
    const isInTime = await this.#inTurn(sessionId, async () => {
      const isNews = await call().catch((error) => {
        missed(error?.code ?? 'internal', messageOf(error))
        this.#warn('record the files of a step', error)
      })
      if (isNews) this.#versions.plugin.changed()
    })
    if (!isInTime) missed('too-slow', 'the disk did not answer in time')
  }

  /** Gives whether `call` has ended. It is not waited for beyond that. */
  async #inTurn(sessionId: string, call: () => Promise<unknown>): Promise<boolean> {
    const work = this.#of(sessionId)
    const noteMissed = async () => {
      // One that fails is kept for the next call.
      for (; work.missed[0]; work.missed.shift()) await this.#versions.store.skipStep(work.missed[0])
    }
    work.queue = work.queue
      .then(call)
      .catch((error) => this.#warn('keep track of the files', error))
      .then(noteMissed)
      .catch(() => {})
    const waiting = new AbortController()
    const overdue = sleep(PATIENCE_MS, false, { signal: waiting.signal, ref: false }).catch(() => false)
    return Promise.race([work.queue.then(() => true), overdue]).finally(() => waiting.abort())
  }

  async #withNotice({ agent, step }: PreStep, decision: PreStepDecision): Promise<PreStepDecision> {
    if (step !== 1 || decision.kind !== 'enter' || isSubagent(agent.session)) return decision
    const said = decision.messages.filter((message) => !isHoldNotice(message))
    const prompt = said.find((message) => senderOf(message) === 'person') ?? said[0]
    if (!prompt) return decision
    const turn = { sessionId: agent.id, anchor: (await this.#anchorOf(agent.id)) ?? null, promptId: prompt.id }
    let notice: string | null | undefined
    await this.#inTurn(agent.id, async () => {
      notice = await this.#versions.store.beginTurn({ ...turn, isCaptured: this.#isOn })
    })
    if (!notice) return decision
    this.#versions.plugin.changed()
    return { ...decision, messages: [noticeFor(agent, 'dsh-bridle-edit-resend', notice), ...decision.messages] }
  }

  #statusChanged(root: Agent, gone?: Agent): void {
    const { plugin, store } = this.#versions
    const running = liveAgents(plugin.ctx).filter((agent) => agent.status === 'running' && agent !== gone)
    const isWorking = running.some((agent) => rootOf(plugin.ctx, agent) === root)
    const folder = folderOf(plugin.ctx, root.session)
    if (!folder || isWorking === (this.#work.get(root.id)?.isWorking ?? false)) return
    this.#of(root.id).isWorking = isWorking
    const told = this.#inTurn(root.id, () => store.setWorking({ sessionId: root.id, folder, isWorking }))
    if (running.length === 0) void told.then(() => this.#tidy())
  }

  /** Settles once the store knows who is at work, as a restore must. */
  async settled(): Promise<void> {
    await Promise.all([...this.#work].map(([id, { isWorking }]) => isWorking || this.#inTurn(id, async () => {})))
  }

  #tidy(): void {
    // Under a config with a mistake, the limits may be lower than the person meant.
    if (this.#settings.config === null) return
    const isIdle = [...this.#work.values()].every(({ isWorking }) => !isWorking)
    const expires = isIdle && Date.now() - this.#expiredAt > DAY_MS
    if (expires) this.#expiredAt = Date.now()
    this.#versions.store.tidy({ expires, isIdle }).catch((error) => this.#warn('tidy the checkpoints', error))
  }

  async #anchorOf(sessionId: string): Promise<string | undefined> {
    const work = this.#of(sessionId)
    if (work.anchor) return work.anchor
    const stored = await this.#versions.latestMessageId(sessionId)
    work.anchor ??= stored
    return work.anchor
  }

  #of(sessionId: string): Work {
    const work = this.#work.get(sessionId) ?? { queue: this.#ready, runningTools: 0, missed: [], isWorking: false }
    this.#work.set(sessionId, work)
    return work
  }

  /** A full disk fails every step in the same words. */
  #warn(what: string, error: unknown): void {
    if (what !== this.#lastWarning) this.#versions.plugin.warn(`could not ${what}: ${messageOf(error)}`)
    this.#lastWarning = what
  }
}

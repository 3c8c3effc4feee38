// Captures the workspace around each tool call that may change it. Nothing here may fail a turn.

import { resolve } from 'node:path'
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

/** A capture gives up by itself after ten seconds. This limit is for a disk that hangs. */
const LONGEST_WAIT_MS = 15_000

/** One root session, together with its subagents. */
interface Work {
  /** The end of the chain of its calls to the addon, which must not overlap. */
  queue: Promise<unknown>
  runningTools: number
  step?: ToolStep | undefined
  /** The steps that could not be recorded. Each stays here until the store has noted its gap. */
  missed: SkippedStep[]
  isWorking: boolean
  /** The id of its latest prompt or reply. */
  anchor?: string | undefined
}

export class Recording {
  readonly #versions: Versions
  readonly #ready: Promise<unknown>
  readonly #work = new Map<string, Work>()
  #lastWarning = ''

  constructor(versions: Versions, settings: Settings) {
    const { plugin, store } = versions
    const { ctx } = plugin
    this.#versions = versions
    const configure = () => store.configure({ config: settings.config, home: dshHome() })
    configure()
    settings.onChange(configure)
    this.#ready = store.recoverFiles().catch((error) => this.#warn('finish with the files of the last run', error))
    // Sessions that resume at the start come first, so that their captures do not wait for the tidying.
    void this.#ready
      .then(() => Promise.all([...this.#work.values()].map(({ queue }) => queue)))
      .then(() => this.#tidy())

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

  /** Resolves once the steps and restores that a crash cut off have been completed. */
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
    await this.#enqueue(
      sessionId,
      async () => step && (ends ? store.endStep(sessionId) : work.step && store.beginStep(work.step)),
    )
  }

  async #around(agent: Agent, run: () => Promise<unknown>): Promise<unknown> {
    const { plugin, store } = this.#versions
    const root = rootOf(plugin.ctx, agent)
    const work = this.#workOf(root.id)
    const [folder, anchor] = [folderOf(plugin.ctx, root.session), await this.#anchorOf(root.id)]
    if (!folder || !anchor) return run()
    const step = { sessionId: root.id, anchor, folder }
    const agentFolder = resolve(folderOf(plugin.ctx, agent.session) ?? folder)
    const { isCaptured, gap } = store.coverage({ folder: resolve(folder), agentFolder })
    if (gap) work.missed.push({ step, ...gap })
    if (!isCaptured) {
      await this.#enqueue(root.id, async () => {})
      return run()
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
    const missed = (code: string, cause: string) => this.#workOf(sessionId).missed.push({ step, code, cause })
    const isInTime = await this.#enqueue(sessionId, async () => {
      const isNews = await call().catch((error) => {
        missed(error?.code ?? 'internal', messageOf(error))
        this.#warn('record the files of a step', error)
      })
      if (isNews) this.#versions.plugin.changed()
    })
    if (!isInTime) missed('too-slow', 'the disk did not answer in time')
  }

  /** Runs `call` after the session's earlier calls. Gives `false`, and stops waiting, if that takes too long. */
  async #enqueue(sessionId: string, call: () => Promise<unknown>): Promise<boolean> {
    const work = this.#workOf(sessionId)
    const noteMissed = async () => {
      // If the store cannot note a gap, it stays in the list for the next call.
      for (; work.missed[0]; work.missed.shift()) await this.#versions.store.skipStep(work.missed[0])
    }
    work.queue = work.queue
      .then(call)
      .catch((error) => this.#warn('keep track of the files', error))
      .then(noteMissed)
      .catch(() => {})
    const waiting = new AbortController()
    const overdue = sleep(LONGEST_WAIT_MS, false, { signal: waiting.signal, ref: false }).catch(() => false)
    return Promise.race([work.queue.then(() => true), overdue]).finally(() => waiting.abort())
  }

  async #withNotice({ agent, step }: PreStep, decision: PreStepDecision): Promise<PreStepDecision> {
    if (step !== 1 || decision.kind !== 'enter' || isSubagent(agent.session)) return decision
    const said = decision.messages.filter((message) => !isHoldNotice(message))
    const prompt = said.find((message) => senderOf(message) === 'person') ?? said[0]
    if (!prompt) return decision
    const turn = { sessionId: agent.id, anchor: (await this.#anchorOf(agent.id)) ?? null, promptId: prompt.id }
    let notice: string | null | undefined
    await this.#enqueue(agent.id, async () => {
      notice = await this.#versions.store.beginTurn(turn)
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
    this.#workOf(root.id).isWorking = isWorking
    const told = this.#enqueue(root.id, () => store.setWorking({ sessionId: root.id, folder, isWorking }))
    if (running.length === 0) void told.then(() => this.#tidy())
  }

  /** Resolves once the store knows which sessions have stopped, since it refuses a restore while one is at work. */
  async whenStopsRecorded(): Promise<void> {
    await Promise.all([...this.#work].map(([id, { isWorking }]) => isWorking || this.#enqueue(id, async () => {})))
  }

  #tidy(): void {
    this.#versions.store.tidy().catch((error) => this.#warn('tidy the checkpoints', error))
  }

  async #anchorOf(sessionId: string): Promise<string | undefined> {
    const work = this.#workOf(sessionId)
    if (work.anchor) return work.anchor
    const stored = await this.#versions.latestMessageId(sessionId)
    work.anchor ??= stored
    return work.anchor
  }

  #workOf(sessionId: string): Work {
    const work = this.#work.get(sessionId) ?? { queue: this.#ready, runningTools: 0, missed: [], isWorking: false }
    this.#work.set(sessionId, work)
    return work
  }

  /** Says nothing if the last warning was of the same kind, since a full disk fails every step. */
  #warn(what: string, error: unknown): void {
    if (what !== this.#lastWarning) this.#versions.plugin.warn(`could not ${what}: ${messageOf(error)}`)
    this.#lastWarning = what
  }
}

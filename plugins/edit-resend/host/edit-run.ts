// Carries out the actions of one edit's machine, which decides their order and what a failure means.

import { Failure, messageOf } from '../../kit/failure.ts'
import { openSession } from '../../kit/holding/open-session.ts'
import { holds, registry } from '../../kit/holding/registry.ts'
import { flush } from '../../kit/host/adapter/agents.ts'
import { archiveSession, copyPlace, unarchiveSession } from '../../kit/host/adapter/archive.ts'
import type { WholeLog } from '../../kit/host/adapter/events.ts'
import { appendEvents, checkHistory, forkSession } from '../../kit/host/adapter/fork.ts'
import { resumeGoal } from '../../kit/host/adapter/goals.ts'
import { putFirst, send, wakeForQueue } from '../../kit/host/adapter/inbox.ts'
import { chooseModel, type ModelChoice } from '../../kit/host/adapter/model-choice.ts'
import { saveListing } from '../../kit/host/adapter/titles.ts'
import type { Agent, UserMessage } from '../../kit/host/dsh.ts'
import type { Edit, EditAction, EditEvent, EditStep, PlannedEdit } from '../addon.d.ts'
import type { Moved } from '../page-state.ts'
import { Delivery } from './delivery.ts'
import type { Files } from './files.ts'
import type { OldVersions } from './old-versions.ts'
import type { PageStates } from './page-states.ts'
import type { Versions } from './versions.ts'

export interface Parts {
  versions: Versions
  old: OldVersions
  pages: PageStates
  files: Files
}

/** What is known only while the person waits for the edit. One that is recovered from the journal lacks it. */
interface Live extends PlannedEdit {
  /** The log that the seed is cut from. */
  history: WholeLog
  model: ModelChoice | undefined
  follows: boolean
}

export class EditRun {
  /** What came of its restore, if it had one. */
  files: Moved['files']

  readonly #parts: Parts
  readonly #edit: Edit
  readonly #live: Live | undefined
  readonly #answered = Promise.withResolvers<void>()
  readonly #handedOver = Promise.withResolvers<void>()
  #delivery: Delivery | undefined
  #failure: unknown
  #isHandingOver = true

  constructor(parts: Parts, edit: Edit, live?: Live) {
    this.#parts = parts
    this.#edit = edit
    this.#live = live
  }

  /** Resolves once the old session has been archived, or the edit has ended in some other way. */
  get handedOver(): Promise<void> {
    return this.#handedOver.promise
  }

  /** Resolves when the person can be answered, and rejects if the edit was refused. The rest goes on by itself. */
  begin(): Promise<void> {
    const { versions, old } = this.#parts
    old.prepareToLeave(this.#edit.from)
    const ended = versions.store.begin(this.#edit).then((step) => this.run(step))
    const fail = (error: unknown) => this.#answered.reject(this.#failure ?? error)
    ended.then((isCommitted) => (isCommitted ? this.#answered.resolve() : fail(undefined)), fail)
    void Promise.allSettled([ended]).then(() => this.#finishHandover())
    return this.#answered.promise
  }

  /** Gives whether the conversation has gone to the new session. */
  async run(first: EditStep): Promise<boolean> {
    const { plugin, store } = this.#parts.versions
    for (let step = first; ; ) {
      if (step.failure) this.#failed('write the journal of', new Failure('store-io', step.failure, 500), step)
      if (!step.action) {
        this.#parts.pages.versionsChanged()
        return step.isCommitted
      }
      const { action } = step
      const event = await this.#act(action, step).catch((error) => this.#failed(action, error, step))
      step = await store.advance({ id: this.#edit.id, event: event ?? 'done' })
      if (action === 'archive' && step.action !== action) this.#finishHandover()
      if (action === 'undo') plugin.attempt('unload a version', () => this.#parts.old.unload(this.#edit.to))
    }
  }

  #failed(what: string, error: unknown, { isCommitted }: EditStep): EditEvent {
    const isNews = this.#failure === undefined
    this.#failure ??= error
    // A refused edit needs no warning in the terminal, since the person gets its error.
    if (isNews && (isCommitted || !this.#live)) {
      this.#parts.versions.plugin.warn(`could not ${what} the edit of ${this.#edit.from}: ${messageOf(error)}`)
    }
    return 'failed'
  }

  #finishHandover(): void {
    if (this.#live && this.#isHandingOver) {
      this.#isHandingOver = false
      this.#parts.old.stopLeaving(this.#edit.from)
      this.#parts.pages.stopRedirecting(this.#edit.from)
    }
    this.#handedOver.resolve()
  }

  async #act(action: EditAction, { promptId }: EditStep): Promise<EditEvent | undefined> {
    const { versions, old } = this.#parts
    const { ctx } = versions.plugin
    const edit = this.#edit
    const newAgent = () => openSession(ctx, edit.to)
    switch (action) {
      case 'fork':
        return void (await this.#fork(this.#whileLive()))
      case 'verify':
        return void (await checkHistory(ctx, edit.to, this.#seed(this.#whileLive())))
      case 'queue':
        return void (await this.#queue(await newAgent()))
      case 'stop':
        return void (await old.stop(edit.from))
      case 'files':
        return void (await this.#applyFileChoice())
      case 'carry':
      case 'carryRecorded':
        return void (await this.#carry(await newAgent(), action === 'carryRecorded'))
      case 'start':
        return void this.#start(await newAgent())
      case 'archive':
        return void (await this.#archive(await newAgent()))
      case 'watch':
        this.#answered.resolve()
        return (await this.#isPromptDropped(await newAgent(), promptId)) ? 'promptDropped' : 'done'
      case 'undo':
        return void (await archiveSession(ctx, edit.to))
      default:
        throw new Error(`${action} is for the store to carry out`)
    }
  }

  #whileLive(): Live {
    if (!this.#live) throw new Error('an edit that was cut off is never made again')
    return this.#live
  }

  get #reopens(): boolean {
    return this.#edit.to === this.#live?.history.header.id
  }

  #seed({ history, plan }: Live) {
    return this.#reopens ? [] : [...history.events.slice(0, plan.seed.keep), ...plan.seed.append]
  }

  async #fork(live: Live): Promise<void> {
    const { versions, old } = this.#parts
    const { ctx } = versions.plugin
    const { from, to } = this.#edit
    const { history, plan, model } = live
    if (this.#reopens) {
      appendEvents((await openSession(ctx, to)).session, plan.seed.append)
      await unarchiveSession(ctx, to)
    } else {
      const preset = plan.preset ?? undefined
      old.keep(await forkSession(ctx, { id: to, parent: history.header, seed: this.#seed(live), preset, model }))
      if (model) await chooseModel(ctx, await openSession(ctx, to), model)
    }
    await copyPlace(ctx, versions.deleted.has(from) ? history.header.id : from, to)
  }

  async #queue(agent: Agent): Promise<void> {
    const { plugin } = this.#parts.versions
    if (this.#live) {
      for (const message of this.#edit.messages) send(agent, 'next-turn', message as UserMessage, false)
      this.#delivery = new Delivery(plugin, agent, this.#live.plan)
    } else putFirst(agent, 'next-turn', await this.#missing())
    await flush(plugin.ctx, agent.session)
  }

  async #missing(): Promise<UserMessage[]> {
    const { versions } = this.#parts
    const { to, messages } = this.#edit
    return (await versions.store.missing({ log: await versions.readLog(to), messages })) as UserMessage[]
  }

  async #applyFileChoice(): Promise<void> {
    const { files, old } = this.#parts
    const edit = this.#edit
    const restores = edit.files?.choice.kind === 'restore'
    if (restores) await old.stopBackgroundWork(edit.from)
    try {
      this.files = (await files.applyChoice(edit)) ?? undefined
      files.failures.delete(edit.to)
    } catch (error) {
      if (restores) {
        this.files = { filesError: messageOf(error) }
        files.failures.set(edit.to, messageOf(error))
      }
      throw error
    }
  }

  async #carry(to: Agent, usesRecord: boolean): Promise<void> {
    const { versions, old } = this.#parts
    const { plugin } = versions
    const edit = this.#edit
    const from = await old.open(edit.from)
    if (from) holds.carry(from, to, usesRecord ? edit.holds : undefined)
    // After a restart nothing starts by itself, so only a goal that is held goes on.
    if (usesRecord && edit.goal && holds.view(to).latched.length > 0) resumeGoal(plugin.ctx, to)
    const source = edit.destination.kind === 'new' ? edit.from : this.#live?.history.header.id
    if (!source || this.#reopens) return
    for (const listener of registry().copyListeners ?? []) plugin.attempt('tell of a copy', () => listener(source, to))
  }

  #start(agent: Agent): void {
    const { ctx, attempt } = this.#parts.versions.plugin
    wakeForQueue(agent)
    if (this.#edit.goal) attempt('resume the goal', () => resumeGoal(ctx, agent))
  }

  async #archive(to: Agent): Promise<void> {
    const { versions, old, pages } = this.#parts
    const { ctx, attempt } = versions.plugin
    const live = this.#live
    pages.versionsChanged()
    if (live?.follows) {
      this.#answered.resolve()
      // A page whose session is archived shows the start page, so it gets a moment to leave first.
      await pages.redirect(this.#edit.from, to.id)
    }
    await old.archive(this.#edit, to)
    await saveListing(ctx, to.session)
    if (live?.replacesCopy) attempt('remove a spare copy', () => old.removeCopy(live.history.header))
  }

  async #isPromptDropped(agent: Agent, promptId: string | null): Promise<boolean> {
    if (this.#delivery && promptId) return this.#delivery.isStopped(promptId)
    const missing = await this.#missing()
    putFirst(
      agent,
      'next-turn',
      missing.filter(({ id }) => id !== promptId),
    )
    await flush(this.#parts.versions.plugin.ctx, agent.session)
    return missing.some(({ id }) => id === promptId)
  }
}

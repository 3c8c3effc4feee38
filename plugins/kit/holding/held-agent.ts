// One live agent and its hold: tells the hold what happens, and reports what changed.

import { findSession, flush } from '../host/adapter/agents.ts'
import { isArchived } from '../host/adapter/archive.ts'
import { editsInbox, withoutWords } from '../host/adapter/event-shapes.ts'
import { isGoalArmed } from '../host/adapter/goals.ts'
import { commandsOf } from '../host/adapter/jobs.ts'
import { isHeadless } from '../host/adapter/process.ts'
import { isForeground } from '../host/adapter/subagents.ts'
import type { Agent, SessionEvent, UserMessage } from '../host/dsh.ts'
import type { Plugin } from '../host/plugin.ts'
import { Saver } from '../host/saver.ts'
import { Actions } from './actions.ts'
import type { HoldAction, HoldInput, HoldMoment, HoldState, HoldStep, HoldVerdict, Services } from './addon.d.ts'
import { whoHolds } from './holders.ts'
import { areOutagesHeld, freeView, type HoldView, isHoldNotice, OUTAGE, registry } from './registry.ts'
import { Reports } from './reports.ts'
import { Unread } from './unread.ts'

export interface HoldingPlugin extends Plugin {
  open<Name extends keyof Services>(service: Name, options: Services[Name]['options']): Services[Name]['methods']
}

type HostFacts = Pick<HoldMoment['around'], 'goalArmed' | 'jobs' | 'archived' | 'waitsInPlace'>

/** The savers of the logs that have a write due. */
export const saving = new Set<Saver>()

export class HeldAgent {
  readonly agent: Agent
  readonly root: HeldAgent
  /** Of a root: its live subagents at any depth. */
  readonly descendants = new Set<HeldAgent>()
  readonly actions: Actions
  readonly reports: Reports
  readonly saver: Saver
  /** Whether it has stopped before a step or a retry. */
  isWaiting = false

  readonly #plugin: HoldingPlugin
  readonly #isActive: () => boolean
  readonly #hold: Services['hold']['methods']
  readonly #isNested: boolean
  readonly #isForeground: boolean
  readonly #unread = new Unread()
  /** The host is slow to tell these. They are read before each decision of the hold, and a view makes do with that. */
  #hostFacts: HostFacts = { goalArmed: false, jobs: [], archived: false, waitsInPlace: false }
  /** The events that the hold has not been given yet. They cross to Rust with its next call. */
  readonly #events: SessionEvent[] = []
  /** What the hold last said of its log. It is `unknown` again once the hold has acted. */
  #log: 'unknown' | 'quiet' | 'guarded' | 'marked' = 'unknown'
  /** The view just after a change. Every plugin asks for it then, so it is kept until the running code has returned. */
  #freshView: HoldView | undefined
  #isLookDue = false
  #isInboxUnsaved = false
  #nextChange: PromiseWithResolvers<void> | undefined

  constructor(
    plugin: HoldingPlugin,
    agent: Agent,
    events: readonly SessionEvent[],
    parent: HeldAgent | undefined,
    isActive: () => boolean,
  ) {
    this.agent = agent
    this.root = parent?.root ?? this
    this.actions = new Actions(plugin, agent, this.#unread, isActive)
    this.reports = new Reports(plugin, agent)
    this.saver = new Saver(plugin, `the log of ${agent.id}`, () => this.#saveEnded())
    this.#plugin = plugin
    this.#isActive = isActive
    this.#isNested = parent !== undefined && parent !== this.root
    this.#isForeground = parent !== undefined && isForeground(events)
    this.#hold = plugin.open('hold', agent.session.header as Services['hold']['options'])
    for (const event of events) this.#take(event)
    if (parent) this.root.descendants.add(this)
  }

  record(event: SessionEvent): void {
    if (!this.#take(event)) return
    this.root.#freshView = undefined
    const isEdit = editsInbox(event)
    this.#isInboxUnsaved ||= isEdit && this.#log !== 'quiet'
    if (this.#isLookDue || !(isEdit || this.#log === 'marked')) return
    this.#isLookDue = true
    // A log takes no event from inside its own listener, and this still runs before the step ends.
    queueMicrotask(() => {
      if (this.#isLookDue) this.#plugin.attempt('hold a session', () => this.handle({ type: 'changed' }))
    })
  }

  handle(input: HoldInput): void {
    if (input.type === 'changed') this.#isLookDue = false
    if (!this.#isActive()) return
    this.#perform(this.#hold.handle({ now: this.#beforeDeciding(), input }))
    if (this.#isInboxUnsaved && this.agent.status === 'idle') this.save()
    this.#publish()
  }

  /**
   * Tells the hold that the session was archived or brought back, so that its holders drop it or list it again. If
   * nobody holds the session, the hold is not told, since it could then start the work that was left there.
   */
  followArchive(): void {
    const hasChanged = isArchived(this.#plugin.ctx, this.agent.id) !== this.#hostFacts.archived
    if (hasChanged && this.view().holders.length > 0) this.handle({ type: 'changed' })
  }

  /** Gives whether it has messages to keep through the shutdown. */
  close(): boolean {
    this.#perform(this.#hold.handle({ now: this.#beforeDeciding(), input: { type: 'closing' } }))
    return this.#hold.view(this.#now()).guarded
  }

  step(claimed: readonly UserMessage[]): HoldVerdict {
    if (this.#isUntouched() && !claimed.some(isHoldNotice)) return { type: 'pass' }
    return this.#decided(this.#hold.step(this.#beforeDeciding()))
  }

  retry(): HoldVerdict {
    return this.#decided(this.#hold.retry(this.#beforeDeciding()))
  }

  state(): HoldState {
    const { state, marked, guarded } = this.#hold.view(this.#now())
    this.#log = marked ? 'marked' : guarded ? 'guarded' : 'quiet'
    return state
  }

  view(): HoldView {
    if (this.#freshView) return this.#freshView
    if (this.#isUntouched()) return freeView()
    const family = [this, ...this.descendants]
    const state = this.state()
    return {
      ...state,
      waiting: this.#unread.shown(state.waiting),
      subagents: [...this.descendants].filter((each) => each.isWaiting).map((each) => each.agent.id),
      unsaved: family.some(({ saver }) => !saver.isSaved),
    }
  }

  save(): void {
    const { ctx } = this.#plugin
    const { session } = this.agent
    this.#isInboxUnsaved = false
    this.root.#freshView = undefined
    saving.add(this.saver)
    // The host saves a session as it closes it.
    this.saver.save(async () => findSession(ctx, session.id) === session && flush(ctx, session))
  }

  forget(): void {
    this.root.descendants.delete(this)
    saving.delete(this.saver)
    void this.saver.stop()
  }

  /** Resolves the next time that the answer to a waiting step may be different. */
  nextChange(): Promise<void> {
    this.#nextChange ??= Promise.withResolvers()
    return this.#nextChange.promise
  }

  wakeWaiting(): void {
    this.#nextChange?.resolve()
    this.#nextChange = undefined
  }

  #take(event: SessionEvent): boolean {
    const wordless = withoutWords(event)
    if (!wordless) return false
    this.#events.push(wordless)
    this.#unread.record(event)
    return true
  }

  #decided({ verdict, actions }: HoldStep): HoldVerdict {
    this.#perform(actions)
    if (verdict.type !== 'pass' || !this.reports.isFree) this.#publish()
    return verdict
  }

  #saveEnded(): void {
    if (this.saver.isSaved) {
      saving.delete(this.saver)
      this.handle({ type: 'flushed' })
    }
    if (this.#isActive() && (this.root !== this || !this.saver.isSaved)) this.root.#publish()
  }

  /** Whether nothing holds or waits. An ordinary step then needs no call to Rust. */
  #isUntouched(): boolean {
    const { agent, root } = this
    if (this.#log !== 'quiet' || root.#log !== 'quiet' || !this.reports.isFree || this.isWaiting) return false
    return whoHolds(this.#plugin, root.agent, agent).length === 0
  }

  /** The holders that only this session's log names. They hold its subagents too. */
  #holdersInMark(): string[] {
    const { latched, outage } = this.state()
    return outage ? [...latched, OUTAGE] : latched
  }

  #beforeDeciding(): HoldMoment {
    const { agent, root } = this
    const { ctx } = this.#plugin
    // Only a mark has a use for the goal and the commands, and a plugin that never holds may lack their seams.
    const mayHold = registry().holders.size > 0
    this.#hostFacts = {
      goalArmed: mayHold && root === this && isGoalArmed(ctx, agent),
      jobs: mayHold ? commandsOf(ctx, agent) : [],
      archived: isArchived(ctx, agent.id),
      waitsInPlace: isHeadless(ctx),
    }
    return this.#now()
  }

  #now(): HoldMoment {
    const { agent, root } = this
    const { holders, drivers } = registry()
    const holding = whoHolds(this.#plugin, root.agent, agent)
    const running = [...this.descendants].filter((each) => each.agent.status === 'running')
    const around = {
      installed: [...holders.keys(), ...(areOutagesHeld() ? [OUTAGE] : [])],
      holding: root === this ? holding : [...holding, ...root.#holdersInMark()],
      keepsAll: drivers.some(({ keepsAll }) => keepsAll),
      running: agent.status === 'running',
      subagents: running.map((each) => ({
        id: each.agent.id,
        waiting: each.isWaiting,
        foreground: each.#isForeground,
        nested: each.#isNested,
      })),
      ...this.#hostFacts,
    }
    return { events: this.#events.splice(0), around }
  }

  #perform(actions: HoldAction[]): void {
    this.root.#freshView = undefined
    if (actions.length > 0) this.#log = 'unknown'
    for (const action of actions) {
      if (action.type === 'flush') this.save()
      else this.actions.perform(action)
      // The agent is about to go idle, and the hold looks at everything then.
      if (action.type === 'cancel') this.#isLookDue = false
    }
  }

  #publish(): void {
    if (this.root !== this) return void this.state()
    this.#freshView = undefined
    const view = this.view()
    this.#freshView = view
    queueMicrotask(() => {
      this.#freshView = undefined
    })
    for (const each of [this, ...this.descendants]) each.wakeWaiting()
    this.reports.publish(view)
  }
}

// One live agent and its hold: feeds the hold, carries out its actions, and reports what changed.

import { messageOf } from '../failure.ts'
import { cancelTurn, flush } from '../host/adapter/agents.ts'
import { isArchived } from '../host/adapter/archive.ts'
import { deliveredBy, queuedBy, withoutWords } from '../host/adapter/event-shapes.ts'
import { disarmGoal, isGoalArmed, rearmGoal } from '../host/adapter/goals.ts'
import { putFirst, removeMessage, send } from '../host/adapter/inbox.ts'
import { noticeFor } from '../host/adapter/parking.ts'
import { isHeadless } from '../host/adapter/process.ts'
import { isForeground, reviveSubagent } from '../host/adapter/subagents.ts'
import type { Agent, SessionEvent, UserMessage } from '../host/dsh.ts'
import type { Plugin } from '../host/plugin.ts'
import type { HoldAction, HoldInput, HoldMoment, HoldState, HoldVerdict, Services } from './addon.d.ts'
import { freeView, type HoldView, isHoldNotice, registry } from './registry.ts'
import { toView } from './view.ts'

export interface HoldingPlugin extends Plugin {
  open(service: 'hold', header: Services['hold']['options']): Services['hold']['methods']
}

const SOURCE = 'dsh-bridle-hold'

/** The model reads this only if every holder is uninstalled first, or a host won't take an empty step. */
export const NOTICE_TEXT = 'This session was on hold. Carry on.'

const FREE = 'free'

export class HeldAgent {
  readonly agent: Agent
  readonly root: HeldAgent
  /** Of a root: its live subagents at any depth, and those that it is starting again. */
  readonly descendants = new Set<HeldAgent>()
  readonly reviving = new Set<string>()
  /** Whether it has stopped before a step, with its log on disk. */
  isWaiting = false

  readonly #plugin: HoldingPlugin
  readonly #isActive: () => boolean
  readonly #hold: Services['hold']['methods']
  readonly #isNested: boolean
  readonly #isForeground: boolean
  /** Those that the hold has not been given yet. */
  readonly #events: SessionEvent[] = []
  /** The messages that the model has not read, as they last entered the inbox, attachments and all. */
  readonly #unread = new Map<string, UserMessage>()
  #isMarked = false
  /** The hold has said that the log has no mark, and has done nothing since. */
  #isKnownUnmarked = false
  #isLookDue = false
  #isInboxUnsaved = false
  #flushes = 0
  #published = FREE
  #parkedFor = new Set<string>()
  #stirred: PromiseWithResolvers<void> | undefined

  constructor(
    plugin: HoldingPlugin,
    agent: Agent,
    events: readonly SessionEvent[],
    parent: HeldAgent | undefined,
    isActive: () => boolean,
  ) {
    this.agent = agent
    this.root = parent?.root ?? this
    this.#plugin = plugin
    this.#isActive = isActive
    this.#isNested = parent !== undefined && parent !== this.root
    this.#isForeground = parent !== undefined && isForeground(events)
    this.#hold = plugin.open('hold', agent.session.header as Services['hold']['options'])
    for (const event of events) this.record(event)
    if (parent) this.root.descendants.add(this)
  }

  get wasHeld(): boolean {
    return this.#published !== FREE
  }

  record(event: SessionEvent): void {
    const wordless = withoutWords(event)
    if (!wordless) return
    this.#events.push(wordless)
    const [queued, delivered] = [queuedBy(event), deliveredBy(event)]
    for (const message of queued ?? []) if (!isHoldNotice(message)) this.#unread.set(message.id, message)
    if (delivered) this.#unread.delete(delivered.id)
    if (!this.#isMarked) return
    this.#isInboxUnsaved ||= queued !== undefined
    if (this.#isLookDue) return
    this.#isLookDue = true
    // A log takes no event from inside its own listener, and this still runs before the step ends.
    queueMicrotask(() => {
      this.#isLookDue = false
      this.#plugin.attempt('hold a session', () => this.handle({ type: 'changed' }))
    })
  }

  handle(input: HoldInput): void {
    if (!this.#isActive()) return
    this.#perform(this.#hold.handle({ now: this.#now(), input }))
    if (this.#isInboxUnsaved && this.agent.status === 'idle') this.#flush()
    this.#publish()
  }

  step(claimed: readonly UserMessage[]): HoldVerdict {
    if (this.#isUntouched() && !claimed.some(isHoldNotice)) return { type: 'pass' }
    const { verdict, actions } = this.#hold.step(this.#now())
    this.#perform(actions)
    if (verdict.type !== 'pass' || this.wasHeld) this.#publish()
    return verdict
  }

  state(): HoldState {
    const { state, marked } = this.#hold.view(this.#now())
    this.#isMarked = marked
    this.#isKnownUnmarked = !marked
    return state
  }

  view(): HoldView {
    if (this.#isUntouched()) return freeView()
    const waiting = [...this.descendants].filter((each) => each.isWaiting)
    return toView(
      this.agent,
      this.state(),
      waiting.map((each) => each.agent.id),
    )
  }

  /** Settles the next time that the answer to a waiting step may be different. */
  stirred(): Promise<void> {
    this.#stirred ??= Promise.withResolvers()
    return this.#stirred.promise
  }

  stir(): void {
    this.#stirred?.resolve()
    this.#stirred = undefined
  }

  /** The case in which `Hold::handle_step` may be left out, which spares an ordinary step the call. */
  #isUntouched(): boolean {
    const { agent, root } = this
    if (!this.#isKnownUnmarked || !root.#isKnownUnmarked || this.wasHeld || this.isWaiting) return false
    return !registry()
      .holders.values()
      .some((holder) => holder.holds(root.agent, agent))
  }

  #now(): HoldMoment {
    const { agent, root } = this
    const { ctx } = this.#plugin
    const holders = [...registry().holders.values()]
    const holding = holders.filter((holder) => holder.holds(root.agent, agent)).map(({ name }) => name)
    const running = [...this.descendants].filter((each) => each.agent.status === 'running')
    const around = {
      installed: holders.map(({ name }) => name),
      holding: root === this ? holding : [...holding, ...root.state().latched],
      running: agent.status === 'running',
      goalArmed: root === this && isGoalArmed(ctx, agent),
      archived: isArchived(ctx, agent.id),
      waitsInPlace: isHeadless(ctx),
      subagents: running.map((each) => ({
        id: each.agent.id,
        waiting: each.isWaiting,
        foreground: each.#isForeground,
        nested: each.#isNested,
      })),
    }
    return { events: this.#events.splice(0), around }
  }

  #perform(actions: HoldAction[]): void {
    const { agent } = this
    const plugin = this.#plugin
    this.#isKnownUnmarked &&= actions.length === 0
    for (const action of actions) {
      switch (action.type) {
        case 'putBack':
          putFirst(
            agent,
            action.target,
            action.ids.flatMap((id) => this.#unread.get(id) ?? []),
          )
          break
        case 'plant':
          putFirst(agent, action.target, [noticeFor(agent, SOURCE, NOTICE_TEXT, action.id)])
          break
        case 'remove':
          removeMessage(agent, action.id)
          break
        case 'disarmGoal':
          disarmGoal(plugin.ctx, agent)
          break
        case 'rearmGoal':
          plugin.attempt(`resume the goal of ${agent.id}`, () => rearmGoal(plugin.ctx, agent))
          break
        case 'cancel':
          cancelTurn(agent, { kind: 'hook', reason: action.reason })
          break
        case 'wake':
          // From inside a status listener, later listeners would hear `running` and then `idle`.
          queueMicrotask(() => plugin.attempt(`wake ${agent.id}`, () => this.#wake(action.id)))
          break
        case 'revive':
          plugin.attempt(`restart the subagent ${action.id}`, () => this.#revive(action.id))
          break
        case 'flush':
          this.#flush()
          break
      }
    }
  }

  #wake(id: string): void {
    if (this.agent.status === 'idle' && this.#isActive())
      send(this.agent, 'next-step', noticeFor(this.agent, SOURCE, NOTICE_TEXT, id))
  }

  async #revive(id: string): Promise<void> {
    this.reviving.add(id)
    try {
      await reviveSubagent(this.#plugin.ctx, this.agent, id, noticeFor(this.agent, SOURCE, NOTICE_TEXT))
    } catch (error) {
      this.#plugin.warn(`the subagent ${id} cannot go on: ${messageOf(error)}`)
      const text = `Subagent ${id} was cut off when DSH closed, and cannot be continued. Its task is unfinished.`
      send(this.agent, 'next-step', noticeFor(this.agent, SOURCE, text))
    } finally {
      this.reviving.delete(id)
    }
  }

  #flush(): void {
    const number = ++this.#flushes
    this.#isInboxUnsaved = false
    this.#plugin.attempt(`save ${this.agent.id}`, async () => {
      await flush(this.#plugin.ctx, this.agent.session)
      if (number === this.#flushes) this.handle({ type: 'flushed' })
    })
  }

  #publish(): void {
    if (this.root !== this) return void this.state()
    const view = this.view()
    for (const each of [this, ...this.descendants]) each.stir()
    const published = view.phase === 'free' ? FREE : JSON.stringify(view)
    if (published === this.#published) return
    this.#published = published

    const { agent } = this
    const tell = (listener: () => unknown) => this.#plugin.attempt('report a hold', listener)
    for (const holder of registry().holders.values()) {
      if (!view.parked || !view.holders.includes(holder.name)) {
        if (this.#parkedFor.delete(holder.name)) tell(() => holder.onRelease?.(agent))
      } else if (view.phase === 'held') {
        this.#parkedFor.add(holder.name)
        tell(() => holder.onPark?.(agent, view))
      }
    }
    for (const listener of registry().listeners) tell(() => listener(agent.id))
  }
}

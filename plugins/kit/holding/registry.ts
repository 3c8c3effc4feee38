// Where plugins meet: who holds which session. It needs no addon. Bundles of different releases
// share this one object, and the newest one's driver serves them all. So its shapes may gain
// members, and must not otherwise change.

import type { Agent, Dispose, InboxTarget, PreStep, PreStepDecision } from '../host/dsh.ts'
import type { Outage } from './addon.d.ts'
import type { HomeRisk } from './closing-text.ts'

export const PAUSE = 'dsh-bridle-pause'
export const OUTAGE = 'dsh-bridle-outage'
export const WORK_WINDOW = 'dsh-bridle-work-window'

const REGISTRY_KEY = Symbol.for('dsh-bridle.holds.v1')

export interface HoldView {
  /** `armed` is not held: the next run takes one step, then stops. */
  phase: 'free' | 'armed' | 'draining' | 'held'
  holders: string[]
  armed: string[]
  /** The holders that hold until they are withdrawn, whatever their own rule says. */
  latched: string[]
  /** Whether anything starts when the hold ends. */
  parked: boolean
  /** Whether an unfinished task, a goal or a subagent waits. */
  parkedTask: boolean
  /** Whether its goal will make rounds again when the hold ends. */
  goal: boolean
  /** The person's messages, in the order that the model will read them. With no holder, those that were left waiting. */
  waiting: WaitingMessage[]
  /** The subagents that wait before a step. */
  subagents: string[]
  /** The subagents that would not outlive a restart. */
  fragile: string[]
  /** The failure that left work waiting, in the host's words. */
  failure: string | null
  /** The failed request that holds it, under the name `OUTAGE`. */
  outage: Outage | null
  /** Whether DSH went down in the middle of a task that nobody held. */
  interrupted: boolean
  /** Whether a log has something of ours that is not on disk yet. */
  unsaved: boolean
}

export type Latches = Pick<HoldView, 'armed' | 'latched'>

export interface WaitingMessage {
  id: string
  target: InboxTarget
  text: string
  attachments: number
}

export interface Holder {
  name: string
  /** Asked at every wake and step, so it must be quick. `agent` is `root` or one of its subagents. Throwing holds. */
  holds(root: Agent, agent: Agent): boolean
  /** Whether `OUTAGE` counts as installed. It is no holder of its own, so a driver that knows no outages wakes none. */
  holdsOutages?(): boolean
  /** A sentence for the person, such as when work goes on. */
  describe?(root: Agent): { en: string; zh: string } | undefined
  /** Whether only a person can lift its hold. Asked while it holds `root`, whenever that view changes. */
  needsPerson?(root: Agent): boolean
  /** What a list of sessions offers beside one that it holds. `run` throws a `Failure` to refuse. */
  action?(root: Agent): { label: { en: string; zh: string }; run(): unknown } | undefined
  /** What the model reads, once, at the first step after this holder's hold. */
  wakeNotice?(root: Agent): string | undefined
  /** Work waits on this holder, and is on disk. Called again when what waits changes. */
  onPark?(root: Agent, view: HoldView): void
  /** Work no longer waits on this holder. */
  onRelease?(root: Agent): void
  /** A subagent or a headless run began to wait before a step. `signal` aborts if it is stopped. */
  onWait?(agent: Agent, signal: AbortSignal): void
  /** The conversation is moving to another session, which has not been woken yet. */
  onMove?(from: Agent, to: Agent): void
  /** Its own reasons not to close DSH yet. */
  closeRisks?(): HomeRisk[] | Promise<HomeRisk[]>
}

/** A copy of the holding code. Each plugin brings one, and only the first in the list acts. */
export interface Driver {
  release?: string
  /** Whether its plugin is a holder. */
  isOfHolder: boolean
  /** Whether its plugin wants every queued message kept, and not just its own. */
  keepsAll: boolean
  /** Resolves once the agent's log has been read. Until then its view is that of a free agent. */
  load(agent: Agent): Promise<void> | undefined
  view(agent: Agent): HoldView
  /** Looks again at one agent, or at all. */
  changed(agent?: Agent): void
  request(agent: Agent, holder: string): void
  withdraw(agent: Agent, holder: string): void
  resume(agent: Agent, holder: string): void
  /** Holds the session until `OUTAGE` is withdrawn, or the person resumes or stops it. */
  holdFor(agent: Agent, outage: Outage): void
  /** Parks a session that waits in place to repeat a request. */
  stopWaiting(agent: Agent): void
  /** As `dropTask`, before its subagents are stopped too. */
  stopTask(agent: Agent): void
  dropTask(agent: Agent): void
  carry(from: Agent, to: Agent, recorded?: Latches): void
  retire(agent: Agent): void
  /** Decides on a step that the host proposes. */
  gate(step: PreStep, next: () => Promise<PreStepDecision>): Promise<PreStepDecision>
  judgeRetry(agent: Agent, signal: AbortSignal): Promise<void>
  /** Resolves once all that it has written to logs is on disk, or has failed to get there. */
  saved(): Promise<unknown>
  /** Forgets every agent, since another driver acts from now on. */
  stop(): void
}

export interface ThisProcess {
  /** Where the processes of this home make themselves known. */
  folder: string
  name: string
  /** The names of the other DSH processes on this home. */
  others(): Promise<string[]>
}

interface Registry {
  holders: Map<string, Holder>
  drivers: Driver[]
  listeners: Set<(sessionId: string) => void>
  process?: ThisProcess
  /** Told when `to` has been made from the session `sourceId`, and takes its place. */
  copyListeners?: Set<(sourceId: string, to: Agent) => unknown>
}

export function registry(): Registry {
  const shared = globalThis as { [REGISTRY_KEY]?: Registry }
  shared[REGISTRY_KEY] ??= { holders: new Map(), drivers: [], listeners: new Set() }
  return shared[REGISTRY_KEY]
}

export function activeDriver(): Driver | undefined {
  return registry().drivers[0]
}

/** Whether any holder keeps the tasks that an outage or a restart has stopped. */
export function areOutagesHeld(): boolean {
  return [...registry().holders.values()].some((holder) => holder.holdsOutages?.())
}

export function onCopy(listener: (sourceId: string, to: Agent) => unknown): Dispose {
  registry().copyListeners ??= new Set()
  registry().copyListeners?.add(listener)
  return () => void registry().copyListeners?.delete(listener)
}

/** Holding's own notices are bookkeeping: never show, copy, move or count one. */
export function isHoldNotice(message: { id: string }): boolean {
  return message.id.startsWith('dsh-bridle-hold:')
}

export function freeView(): HoldView {
  const lists = { holders: [], armed: [], latched: [], waiting: [], subagents: [], fragile: [] }
  const setbacks = { failure: null, outage: null, interrupted: false }
  return { phase: 'free', parked: false, parkedTask: false, goal: false, unsaved: false, ...setbacks, ...lists }
}

/** A subagent stands for its root. */
export const holds = {
  view: (agent: Agent): HoldView => activeDriver()?.view(agent) ?? freeView(),

  /** Calls `listener` when a root session's view changes. */
  subscribe(listener: (sessionId: string) => void): Dispose {
    registry().listeners.add(listener)
    return () => void registry().listeners.delete(listener)
  },

  /** What shows as held or waiting must outlive a crash, so wait for this before showing it. */
  saved: async (): Promise<void> => void (await activeDriver()?.saved()),

  /** Forgets the parked task, and keeps the queue and the holders. Call it before cancelling. */
  dropTask: (agent: Agent): void => activeDriver()?.dropTask(agent),

  /** Gives `to` the pause that `from` has, or lacks, and tells the holders. It also gets those `recorded` earlier. Call it before waking `to`. */
  carry: (from: Agent, to: Agent, recorded?: Latches): void => activeDriver()?.carry(from, to, recorded),

  /** Erases a replaced session's mark, so that it never wakes. */
  retire: (agent: Agent): void => activeDriver()?.retire(agent),
}

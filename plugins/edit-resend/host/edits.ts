// Carries out a plan: takes a conversation from its visible session to another, all or nothing.

import { randomUUID } from 'node:crypto'
import { Failure, messageOf } from '../../kit/failure.ts'
import { openSession } from '../../kit/holding/open-session.ts'
import { holds } from '../../kit/holding/registry.ts'
import { cancelTurn, flush, keepIdle, whenIdle } from '../../kit/host/adapter/agents.ts'
import {
  archivedSessions,
  archiveSession,
  canUnarchive,
  copyPlace,
  isArchived,
  unarchiveSession,
} from '../../kit/host/adapter/archive.ts'
import { backgroundWork } from '../../kit/host/adapter/background-work.ts'
import type { WholeLog } from '../../kit/host/adapter/events.ts'
import { appendEvents, checkHistory, type ForkedAgent, forkSession } from '../../kit/host/adapter/fork.ts'
import { disarmGoal, isGoalArmed, resumeGoal } from '../../kit/host/adapter/goals.ts'
import { chooseModel, chosenModel } from '../../kit/host/adapter/model-choice.ts'
import { requireFeature } from '../../kit/host/adapter/presence.ts'
import type { Agent } from '../../kit/host/dsh.ts'
import type { Ending, Plan, Prepared, Sessions, Wish } from '../addon.d.ts'
import type { Outcome } from '../page-state.ts'
import { deliver } from './delivery.ts'
import { retire } from './old-versions.ts'
import { refuseSession, type Versions } from './versions.ts'

/** A plan, and the log that its seed is cut from. */
type Course = Prepared & { history: WholeLog }

export class Mover {
  readonly #versions: Versions
  /** The sessions at either end of a move that is under way. */
  readonly #moving = new Set<string>()
  /** Each holds a whole log in memory, so it is dropped when its version is left. */
  readonly #forks = new Map<string, ForkedAgent>()

  constructor(versions: Versions) {
    this.#versions = versions
  }

  async move(wish: Wish): Promise<Outcome> {
    const { plugin, store } = this.#versions
    const sessions = await store.locate({ wish, archived: [...archivedSessions(plugin.ctx)] })
    const isSwitch = wish.intent.kind === 'switch'
    if (isSwitch && sessions.history === sessions.present) {
      return { kind: 'moved', sessionId: sessions.present, queuedTurns: 0 }
    }
    const reopens = isSwitch && (canUnarchive(plugin.ctx) || !isArchived(plugin.ctx, sessions.history))
    const to = reopens ? sessions.history : `session-${randomUUID()}`
    const ends = [sessions.present, to]
    if (ends.some((id) => this.#moving.has(id)) || isArchived(plugin.ctx, sessions.present)) {
      throw new Failure('busy', 'another change to this conversation is under way', 409)
    }
    for (const id of ends) this.#moving.add(id)
    try {
      return await this.#planAndMove(wish, sessions, to)
    } finally {
      for (const id of ends) this.#moving.delete(id)
      plugin.changed()
    }
  }

  async #planAndMove({ intent, confirmed }: Wish, sessions: Sessions, to: string): Promise<Outcome> {
    const versions = this.#versions
    const { ctx } = versions.plugin
    const from = await openSession(ctx, sessions.present).catch(refuseSession)
    requireFeature(ctx, from, 'editing')
    if (to === sessions.history) await openSession(ctx, to).catch(refuseSession)
    const other = sessions.history === from.id ? undefined : await versions.readWholeLog(sessions.history)
    const background = (await backgroundWork(ctx, from.id)) as Ending[]
    const id = randomUUID()
    const goalWasArmed = isGoalArmed(ctx, from)
    const working = from.status === 'running' || holds.view(from).parkedTask

    async function plan(): Promise<Course> {
      const present = await versions.readWholeLog(from.id)
      const logs = { present: versions.slim(present), history: other && versions.slim(other) }
      const prepared = await versions.store.prepare({ intent, ...logs, id, time: Date.now(), to, working, background })
      return { ...prepared, history: other ?? present }
    }

    // Planning comes before stopping, so that a refusal or a question leaves the reply streaming.
    const plannedAt = from.session.seq
    const first = await plan()
    if (first.plan.ends.length > 0 && !confirmed) return { kind: 'ask', ends: first.plan.ends }

    disarmGoal(ctx, from)
    do {
      cancelTurn(from)
      await whenIdle(from)
    } while (from.status === 'running')
    const course = await keepIdle(from, async () => {
      const course = from.session.seq === plannedAt ? first : await plan()
      await this.#carryOut(course, from, goalWasArmed)
      return course
    })
    await this.#unload(from.id)
    return { kind: 'moved', sessionId: to, queuedTurns: course.plan.resent }
  }

  async #carryOut({ plan, move, history }: Course, from: Agent, goalWasArmed: boolean): Promise<void> {
    const { plugin, store } = this.#versions
    await store.begin(move)
    let to: Agent
    try {
      to = await this.#open(move.to, plan, history, from)
      await store.commit(move.id)
    } catch (error) {
      await archiveSession(plugin.ctx, move.to)
      await store.finish(move.id)
      await this.#unload(move.to)
      throw error
    }

    holds.carry(from, to)
    const started = deliver(plugin, to, plan)
    if (goalWasArmed && plan.keepsGoal && plan.runs) plugin.attempt('resume the goal', () => resumeGoal(plugin.ctx, to))
    await retire(plugin, from, to, move)
    plugin.attempt('finish an edit', async () => {
      if (!(await started)) return
      await flush(plugin.ctx, to.session)
      await store.finish(move.id)
      await this.#versions.status(to.id)
    })
  }

  /** Makes or reopens the session, with everything but its messages, and gets it on disk. */
  async #open(id: string, plan: Plan, history: WholeLog, from: Agent): Promise<Agent> {
    const { ctx } = this.#versions.plugin
    const model = await chosenModel(ctx, from)
    let agent: Agent
    if (id === history.header.id) {
      agent = await openSession(ctx, id)
      appendEvents(agent.session, plan.seed.append)
      await unarchiveSession(ctx, id)
    } else {
      const seed = [...history.events.slice(0, plan.seed.keep), ...plan.seed.append]
      const fork = await forkSession(ctx, { id, parent: history.header, seed, preset: plan.preset ?? undefined, model })
      this.#forks.set(id, fork)
      await checkHistory(ctx, id, seed)
      agent = await openSession(ctx, id)
    }
    if (model) await chooseModel(ctx, agent, model)
    await Promise.all([copyPlace(ctx, from.id, id), flush(ctx, agent.session)])
    return agent
  }

  async #unload(sessionId: string): Promise<void> {
    const fork = this.#forks.get(sessionId)
    this.#forks.delete(sessionId)
    await fork
      ?.dispose()
      .catch((error) => this.#versions.plugin.warn(`could not unload ${sessionId}: ${messageOf(error)}`))
  }
}

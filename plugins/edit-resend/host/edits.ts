// Takes a request for an edit: finds its sessions, has it planned, and runs it.

import { randomUUID } from 'node:crypto'
import { Failure } from '../../kit/failure.ts'
import { openSession } from '../../kit/holding/open-session.ts'
import { holds } from '../../kit/holding/registry.ts'
import { archivedSessions, canUnarchive, isArchived } from '../../kit/host/adapter/archive.ts'
import { backgroundWork } from '../../kit/host/adapter/background-work.ts'
import { isGoalArmed } from '../../kit/host/adapter/goals.ts'
import { checkImagesFit, chosenModel } from '../../kit/host/adapter/model-choice.ts'
import { whenBooted } from '../../kit/host/adapter/other-plugins.ts'
import { requireFeature } from '../../kit/host/adapter/presence.ts'
import type { UserMessage } from '../../kit/host/dsh.ts'
import type { EditRequest, Ending, Sessions, Successor } from '../addon.d.ts'
import type { Outcome } from '../page-state.ts'
import { EditRun, type Parts } from './edit-run.ts'
import { refuseSession } from './versions.ts'

export class Edits {
  readonly #parts: Parts
  /** The sessions at either end of an edit that may still be refused. */
  readonly #busy = new Set<string>()
  /** The sessions at either end of an edit that has been answered, but has yet to archive the old session. */
  readonly #handovers = new Map<string, Promise<unknown>>()

  constructor(parts: Parts) {
    this.#parts = parts
  }

  async request(request: EditRequest): Promise<Outcome> {
    const { plugin, store } = this.#parts.versions
    await this.#handovers.get(request.sessionId)
    const sessions = await store.locate({ request, archived: [...archivedSessions(plugin.ctx)] })
    if (request.intent.kind === 'switch' && sessions.history === sessions.present) {
      return { kind: 'moved', sessionId: sessions.present, queuedTurns: 0 }
    }
    return this.#exclusively(sessions.present, this.#destination(request, sessions), (to) =>
      this.#planAndRun(request, sessions, to),
    )
  }

  /** Completes or undoes the edits that a crash cut off, so that each conversation has one visible session. */
  async recover(): Promise<void> {
    const { plugin, store } = this.#parts.versions
    const interrupted = await store.interrupted([...archivedSessions(plugin.ctx)])
    // The plugin whose hold an edit carries over may start after this one.
    if (interrupted.length > 0) await whenBooted(plugin.ctx)
    for (const { edit, step } of interrupted) await new EditRun(this.#parts, edit).run(step)
  }

  /** Shows a version in place of one whose session was deleted. */
  async showSuccessor({ deleted, version, session }: Successor): Promise<void> {
    const { versions } = this.#parts
    const intent = { kind: 'switch', version } as const
    const request = { sessionId: session, intent, confirmed: true, warns: false, follows: false }
    await this.#exclusively(deleted, this.#destination(request, { history: session, present: deleted }), async (to) => {
      const history = await versions.readWholeLog(session)
      const nothingGoing = { working: false, background: [], holds: { armed: [], latched: [] }, goal: false }
      const where = { id: randomUUID(), time: Date.now(), from: deleted, to }
      const planned = await versions.store.plan({ request, present: versions.slim(history), ...where, ...nothingGoing })
      const model = to === session ? undefined : await chosenModel(versions.plugin.ctx, await this.#open(session))
      await new EditRun(this.#parts, planned.edit, { ...planned, history, model, follows: false }).begin()
    })
  }

  #destination({ intent }: EditRequest, { history }: Sessions): string {
    const { ctx } = this.#parts.versions.plugin
    const reopens = intent.kind === 'switch' && (canUnarchive(ctx) || !isArchived(ctx, history))
    return reopens ? history : `session-${randomUUID()}`
  }

  async #exclusively<Result>(from: string, to: string, work: (to: string) => Promise<Result>): Promise<Result> {
    if ([from, to].some((id) => this.#busy.has(id) || this.#handovers.has(id))) {
      throw new Failure('busy', 'another change to this conversation is under way', 409)
    }
    for (const id of [from, to]) this.#busy.add(id)
    try {
      return await work(to)
    } finally {
      for (const id of [from, to]) this.#busy.delete(id)
    }
  }

  #open(sessionId: string) {
    const { versions } = this.#parts
    return openSession(versions.plugin.ctx, sessionId).catch(refuseSession)
  }

  async #planAndRun(request: EditRequest, sessions: Sessions, to: string): Promise<Outcome> {
    const { versions, files } = this.#parts
    const { ctx } = versions.plugin
    if (isArchived(ctx, sessions.present)) throw new Failure('busy', 'this conversation has just changed', 409)
    const from = await this.#open(sessions.present)
    requireFeature(ctx, from, 'editing')
    const other = sessions.history === from.id ? undefined : await versions.readWholeLog(sessions.history)
    if (to === sessions.history) await this.#open(to)
    const [background, model] = await Promise.all([backgroundWork(ctx, from.id), chosenModel(ctx, from)])
    const present = await versions.readWholeLog(from.id)
    const { armed, latched, parkedTask, goal } = holds.view(from)
    await files.recording.catchUp(from.id)
    if (request.files === 'restore') await files.recording.whenStopsRecorded()
    const planned = await versions.store.plan({
      request,
      present: versions.slim(present),
      history: other && versions.slim(other),
      id: randomUUID(),
      time: Date.now(),
      from: from.id,
      to,
      working: from.status === 'running' || parkedTask,
      background: background as Ending[],
      holds: { armed, latched },
      goal: goal || isGoalArmed(ctx, from),
    })
    const { plan, edit, question } = planned
    if (question) return { kind: 'ask', ...question }
    const resent = plan.prompts.slice(0, plan.resent).flatMap(({ message, steers }) => [message, ...steers])
    await checkImagesFit(ctx, from, model, resent as UserMessage[])

    const run = new EditRun(this.#parts, edit, {
      ...planned,
      history: other ?? present,
      model,
      follows: request.follows,
    })
    await run.begin()
    const forget = () => [from.id, to].map((id) => this.#handovers.delete(id))
    const handover = run.handedOver.then(forget)
    if (request.follows) for (const id of [from.id, to]) this.#handovers.set(id, handover)
    return { kind: 'moved', sessionId: to, queuedTurns: plan.resent, files: run.files }
  }
}

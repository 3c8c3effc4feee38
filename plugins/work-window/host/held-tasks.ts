// What each held session has waiting. A session is looked at again only after it has changed.

import { holds, WORK_WINDOW } from '../../kit/holding/registry.ts'
import { findAgent } from '../../kit/host/adapter/agents.ts'
import { onTitleChange, titleOf } from '../../kit/host/adapter/titles.ts'
import type { Agent, Context } from '../../kit/host/dsh.ts'
import type { HeldTask } from '../addon.d.ts'
import type { Gate } from './gate.ts'

export class HeldTasks {
  readonly #ctx: Context
  readonly #gate: Gate
  readonly #tasks = new Map<string, HeldTask>()
  #listed: { revision: string; held: HeldTask[]; heldCount: number } | undefined

  constructor(ctx: Context, gate: Gate) {
    this.#ctx = ctx
    this.#gate = gate
    const changed = (sessionId: string) => {
      if (this.#tasks.delete(sessionId)) this.#listed = undefined
    }
    ctx.effect(() => holds.subscribe(changed))
    ctx.on('agent/disposed', ({ agent }) => changed(agent.id))
    onTitleChange(ctx, changed)
  }

  /** The held tasks, in the order in which they will wake. */
  list(): { held: HeldTask[]; heldCount: number } {
    const { window } = this.#gate
    const revision = window.heldRevision()
    if (this.#listed?.revision !== revision) {
      const tasks = window.held().map(([sessionId, problem]) => {
        const known = this.#tasks.get(sessionId)
        return known?.problem === problem ? known : this.#read(sessionId, problem)
      })
      this.#tasks.clear()
      for (const task of tasks) this.#tasks.set(task.sessionId, task)
      this.#listed = { revision, ...window.listHeld({ held: tasks, now: Date.now() }) }
    }
    return { held: this.#listed.held, heldCount: this.#listed.heldCount }
  }

  #read(sessionId: string, problem: string | null): HeldTask {
    const agent = findAgent(this.#ctx, sessionId)
    if (!agent) return { sessionId, problem, title: null, unfinished: !problem, messages: [], alsoPaused: false }
    const { parkedTask, waiting } = holds.view(agent)
    return {
      sessionId,
      problem,
      title: titleOf(this.#ctx, agent.session) ?? null,
      unfinished: parkedTask,
      messages: waiting.map(({ id, text }) => ({ id, text })),
      alsoPaused: hasOtherHolder(agent),
    }
  }
}

export function hasOtherHolder(agent: Agent): boolean {
  return holds.view(agent).holders.some((holder) => holder !== WORK_WINDOW)
}

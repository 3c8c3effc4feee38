// The pause of every session: a stored switch, and the sessions whose work it has stopped.

import { messageOf } from '../../kit/failure.ts'
import type { HomeRisk } from '../../kit/holding/closing-text.ts'
import type { Holding } from '../../kit/holding/index.ts'
import { openSession } from '../../kit/holding/open-session.ts'
import { thisProcess } from '../../kit/holding/processes.ts'
import { holds } from '../../kit/holding/registry.ts'
import { toState } from '../../kit/holding/view.ts'
import { findAgent } from '../../kit/host/adapter/agents.ts'
import { isArchived } from '../../kit/host/adapter/archive.ts'
import { whenBooted } from '../../kit/host/adapter/other-plugins.ts'
import { isHeadless } from '../../kit/host/adapter/process.ts'
import type { Agent } from '../../kit/host/dsh.ts'
import { storageFolder } from '../../kit/host/home.ts'
import type { PluginWith } from '../../kit/host/plugin.ts'
import { Saver } from '../../kit/host/saver.ts'
import type { Services } from '../addon.d.ts'

export class PauseAll {
  /** Why the stored switch could not be read. */
  problem: string | null = null

  readonly #plugin: PluginWith<Services>
  readonly #holding: () => Holding
  readonly #all: Services['pauseAll']['methods']
  readonly #saver: Saver

  constructor(plugin: PluginWith<Services>, holding: () => Holding) {
    const { ctx, attempt } = plugin
    this.#plugin = plugin
    this.#holding = holding
    this.#all = plugin.open('pauseAll', storageFolder(plugin.name))
    this.#saver = new Saver(plugin, '/pause-all', plugin.changed)
    thisProcess(plugin)
    ctx.effect(() => () => this.#saver.stop())
    // Latching changes the hold, which must first finish reporting its present change.
    ctx.effect(() => holds.subscribe((id) => queueMicrotask(() => attempt('pause all', () => this.#latchIfCaught(id)))))
    attempt('read /pause-all', () => this.#reportProblem())
    attempt('finish /resume-all', () => this.#finishResuming())
  }

  get isActive(): boolean {
    return this.#all.isActive()
  }

  /** Nobody could lift the pause of a headless run. */
  holds(root: Agent): boolean {
    return this.#all.holds(root.id) && !isHeadless(this.#plugin.ctx)
  }

  /** Gives `false` if all were paused already. */
  async start(): Promise<boolean> {
    if (!this.#saveIf(this.#all.start())) return false
    this.#holding().changed()
    await this.#saver.tried()
    return true
  }

  /** Gives why some sessions did not resume, or nothing if it was not in force. */
  async end(): Promise<string[] | undefined> {
    if (!this.#saveIf(this.#all.end())) return undefined
    this.problem = null
    this.#holding().changed()
    await this.#saver.tried()
    return this.#resumeCaught()
  }

  /** Takes effect at once, and resolves when that has been saved. */
  free(root: Agent): Promise<void> {
    this.#saveIf(this.#all.free(root.id))
    return this.#saver.tried()
  }

  carry(from: Agent, to: Agent): void {
    this.#saveIf(this.#all.carry({ from: from.id, to: to.id }))
  }

  async closeRisks(): Promise<HomeRisk[]> {
    const others = this.isActive
      ? await thisProcess(this.#plugin)
          .others()
          .catch(() => [])
      : []
    return [...this.#saver.closeRisks(), ...(others.length > 0 ? [{ risk: 'otherDsh' } as const] : [])]
  }

  #saveIf(hasChanged: boolean): boolean {
    if (!hasChanged) return false
    this.#saver.save(() => this.#all.save())
    this.#plugin.changed()
    return true
  }

  async #reportProblem(): Promise<void> {
    const problem = await this.#all.problem()
    if (!problem || !this.isActive) return
    this.problem = problem
    this.#plugin.warn(`${problem}. All sessions are held until /resume-all`)
    this.#plugin.changed()
  }

  #latchIfCaught(sessionId: string): void {
    const agent = this.isActive ? findAgent(this.#plugin.ctx, sessionId) : undefined
    if (!agent || !this.holds(agent)) return
    if (this.#saveIf(this.#all.catch({ sessionId, view: toState(holds.view(agent)) }))) this.#holding().request(agent)
  }

  /** DSH may have been closed in the middle of a /resume-all, unless another one is at it now. */
  async #finishResuming(): Promise<void> {
    const { ctx, warn } = this.#plugin
    if (this.isActive || this.#all.caught().length === 0 || isHeadless(ctx)) return
    if ((await thisProcess(this.#plugin).others()).length > 0) return
    // Another holder may start after this one, and must be asked before work goes on.
    await whenBooted(ctx)
    for (const failure of await this.#resumeCaught()) warn(failure)
  }

  /** Gives the failures. A session that fails stays paused, and `/resume` frees it. */
  async #resumeCaught(): Promise<string[]> {
    const { ctx } = this.#plugin
    const failures: string[] = []
    for (const sessionId of this.#all.caught()) {
      try {
        const agent = isArchived(ctx, sessionId) ? undefined : await openSession(ctx, sessionId)
        if (this.isActive) break
        if (agent && this.#all.ownsLatch(sessionId)) this.#holding().withdraw(agent)
      } catch (error) {
        failures.push(messageOf(error))
      }
      this.#saveIf(this.#all.free(sessionId))
    }
    await this.#saver.tried()
    return failures
  }
}

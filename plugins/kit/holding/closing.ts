// The one answer to "can I close DSH?". A session is looked at again only after it has changed.

import { findAgent, liveAgents } from '../host/adapter/agents.ts'
import { watchAsks } from '../host/adapter/asks.ts'
import { commandsOf, onJobsChange } from '../host/adapter/jobs.ts'
import { isSubagent, rootOf } from '../host/adapter/subagents.ts'
import { titleOf } from '../host/adapter/titles.ts'
import type { Agent } from '../host/dsh.ts'
import { hasFailed } from '../host/health.ts'
import type { CloseRisk, Services } from './addon.d.ts'
import type { Closing, Risk } from './closing-text.ts'
import type { HoldingPlugin } from './held-agent.ts'
import { activeDriver, holds, registry } from './registry.ts'
import { toState } from './view.ts'

export class ClosingWatch {
  readonly #plugin: HoldingPlugin
  readonly #rules: Services['closing']['methods']
  readonly #askOf: ReturnType<typeof watchAsks>
  /** Only of the sessions that have some. */
  readonly #risks = new Map<string, CloseRisk[]>()
  readonly #stale = new Set<string>()

  constructor(plugin: HoldingPlugin) {
    const { ctx } = plugin
    this.#plugin = plugin
    this.#rules = plugin.open('closing', null)
    const changed = (sessionId: string) => {
      const agent = findAgent(ctx, sessionId)
      this.#stale.add(agent ? rootOf(ctx, agent).id : sessionId)
      plugin.changed()
    }
    const allChanged = () => {
      for (const { id } of liveAgents(ctx)) changed(id)
    }
    this.#askOf = watchAsks(plugin, changed)
    ctx.on('agent/status', ({ agent }) => changed(agent.id))
    ctx.on('agent/disposed', ({ agent }) => changed(rootOf(ctx, agent).id))
    ctx.effect(() => holds.subscribe(changed))
    // Not from inside the host's own change to the job, which may be half made.
    onJobsChange(ctx, () => setImmediate(() => plugin.attempt('follow a command', () => this.#jobsChanged(changed))))
    allChanged()
  }

  async answer(): Promise<Closing> {
    const { ctx } = this.#plugin
    const ofHolders = await Promise.all([...registry().holders.values()].map((holder) => holder.closeRisks?.() ?? []))
    this.#lookAgain()
    const unsafe: Risk[] = [...this.#risks].flatMap(([sessionId, risks]) => {
      const agent = findAgent(ctx, sessionId)
      const title = (agent && titleOf(ctx, agent.session)) ?? sessionId
      return risks.map((risk) => ({ sessionId, title, ...risk }))
    })
    unsafe.push(...ofHolders.flat(), ...(hasFailed('jobs') ? [{ risk: 'unknownCommands' } as const] : []))
    return { safeToClose: unsafe.length === 0, unsafe }
  }

  #jobsChanged(changed: (sessionId: string) => void): void {
    const { ctx } = this.#plugin
    for (const agent of liveAgents(ctx).filter((each) => commandsOf(ctx, each).length > 0)) {
      activeDriver()?.changed(agent)
      changed(agent.id)
    }
    for (const sessionId of this.#risks.keys()) changed(sessionId)
  }

  #lookAgain(): void {
    const { ctx } = this.#plugin
    const subagents = this.#stale.size > 0 ? liveAgents(ctx).filter(({ session }) => isSubagent(session)) : []
    const families = Map.groupBy(subagents, (agent) => rootOf(ctx, agent))
    for (const sessionId of this.#stale) {
      const root = findAgent(ctx, sessionId)
      const risks = root ? this.#risksOf(root, [root, ...(families.get(root) ?? [])]) : []
      if (risks.length > 0) this.#risks.set(sessionId, risks)
      else this.#risks.delete(sessionId)
      this.#stale.delete(sessionId)
    }
  }

  #risksOf(root: Agent, family: Agent[]): CloseRisk[] {
    const view = holds.view(root)
    const running = family.filter(({ status }) => status === 'running')
    const asks = running.map(({ id }) => this.#askOf(id))
    const commands = family.flatMap((agent) => commandsOf(this.#plugin.ctx, agent)).filter((job) => job.running)
    const activity = {
      busy: running.length > 0,
      asksQuestion: asks.includes('answer'),
      asksApproval: asks.includes('approval'),
      commands: commands.map(({ label }) => label),
      unsaved: view.unsaved,
    }
    return this.#rules.risks({ view: toState(view), activity })
  }
}

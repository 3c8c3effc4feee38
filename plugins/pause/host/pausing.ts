// The person's pause as a holder: of one session by a latch, and of all by a stored switch.

import { messageOf } from '../../kit/failure.ts'
import { installHolder } from '../../kit/holding/index.ts'
import { openSession } from '../../kit/holding/open-session.ts'
import { holds, PAUSE, registry } from '../../kit/holding/registry.ts'
import { findAgent, flush, liveAgents } from '../../kit/host/adapter/agents.ts'
import { isArchived } from '../../kit/host/adapter/archive.ts'
import { whenBooted } from '../../kit/host/adapter/other-plugins.ts'
import { isHeadless } from '../../kit/host/adapter/process.ts'
import { rootOf } from '../../kit/host/adapter/subagents.ts'
import { titleOf } from '../../kit/host/adapter/titles.ts'
import type { Agent } from '../../kit/host/dsh.ts'
import { storageFolder } from '../../kit/host/home.ts'
import type { PluginWith } from '../../kit/host/plugin.ts'
import type { HoldState, PauseCommand, Services } from '../addon.d.ts'
import { type Language, TEXT } from '../text.ts'
import type { PauseStatus, SessionPause } from '../wire.ts'

export type Pausing = ReturnType<typeof startPausing>

export function startPausing(plugin: PluginWith<Services>, rules: Services['rules']['methods']) {
  const { ctx } = plugin
  const all = plugin.open('pauseAll', storageFolder(plugin.name))
  let problem = all.problem()
  if (problem) plugin.warn(`${problem}. All sessions are held until /resume-all`)

  // Nobody could lift the pause of a headless run.
  const heldByAll = (root: Agent) => all.holds(root.id) && !isHeadless(ctx)
  const holding = installHolder(plugin, { name: PAUSE, holds: heldByAll })

  ctx.on('agent/status', () => plugin.changed())
  ctx.effect(() =>
    holds.subscribe((sessionId) => {
      plugin.changed()
      // Not from inside the change that is being reported.
      queueMicrotask(() => plugin.attempt('save /pause-all', () => latchIfCaught(sessionId)))
    }),
  )

  async function latchIfCaught(sessionId: string): Promise<void> {
    const agent = findAgent(ctx, sessionId)
    if (!agent || !heldByAll(agent) || !all.catch({ sessionId, view: stateOf(agent) })) return
    holding.request(agent)
    await all.save()
  }

  /** Gives the failures. A session that fails stays paused, and `/resume` frees it. */
  async function resumeCaught(): Promise<string[]> {
    const failures: string[] = []
    for (const sessionId of all.caught()) {
      try {
        const agent = isArchived(ctx, sessionId) ? undefined : await openSession(ctx, sessionId)
        if (all.isActive()) break
        if (agent) holding.withdraw(agent)
      } catch (error) {
        failures.push(messageOf(error))
      }
      all.free(sessionId)
    }
    await all.save()
    return failures
  }

  // DSH may have been closed in the middle of a /resume-all.
  if (!all.isActive() && all.caught().length > 0 && !isHeadless(ctx)) {
    plugin.attempt('finish /resume-all', async () => {
      // Another holder may start after this one, and must be asked before work goes on.
      await whenBooted(ctx)
      for (const failure of await resumeCaught()) plugin.warn(failure)
    })
  }

  return {
    /** Throws a `Failure` if the command has nothing to do. */
    async run(agent: Agent, command: PauseCommand): Promise<void> {
      const root = rootOf(ctx, agent)
      rules.check({ command, view: stateOf(root) })
      const wasFreed = command !== 'pause' && all.free(root.id)
      if (command === 'pause') holding.request(root)
      else holding.withdraw(root)
      await Promise.all([flush(ctx, root.session), wasFreed && all.save()])
    },

    async remove(agent: Agent, messageId: string): Promise<boolean> {
      const root = rootOf(ctx, agent)
      const isWaiting = holds.view(root).waiting.some(({ id }) => id === messageId)
      if (!isWaiting || !holding.remove(root, messageId)) return false
      await flush(ctx, root.session)
      return true
    },

    /** Gives `false` if all were paused already. */
    async pauseAll(): Promise<boolean> {
      if (!all.start()) return false
      holding.changed()
      plugin.changed()
      await all.save()
      return true
    },

    /** Gives why some sessions did not resume, or nothing if `/pause-all` was not in force. */
    async resumeAll(): Promise<string[] | undefined> {
      if (!all.end()) return undefined
      problem = null
      holding.changed()
      plugin.changed()
      await all.save()
      return resumeCaught()
    },

    describe(agent: Agent, language: Language): SessionPause {
      const root = rootOf(ctx, agent)
      const view = holds.view(root)
      const state = rules.state({ ...view, waiting: [] })
      const otherHolds = view.holders
        .filter((name) => name !== PAUSE)
        .map((name) => registry().holders.get(name)?.describe?.(root)?.[language] ?? TEXT[language].heldBy(name))
        .map((sentence) => (state === 'paused' ? TEXT[language].ifResumed(sentence) : sentence))
      return { state, byPauseAll: heldByAll(root), otherHolds, waiting: view.waiting, subagents: view.subagents.length }
    },

    status(): PauseStatus {
      const live = liveAgents(ctx)
      const busy = new Set(live.filter(({ status }) => status === 'running').map((agent) => rootOf(ctx, agent)))
      const unsafe = live.flatMap((agent) => {
        const risk = rootOf(ctx, agent) === agent && rules.closeRisk({ view: stateOf(agent), busy: busy.has(agent) })
        return risk ? [{ sessionId: agent.id, title: titleOf(ctx, agent.session) ?? agent.id, risk }] : []
      })
      return { pauseAll: all.isActive(), safeToClose: unsafe.length === 0, unsafe, problem }
    },
  }
}

function stateOf(agent: Agent): HoldState {
  return { ...holds.view(agent), waiting: [] }
}

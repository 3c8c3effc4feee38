// What the person sees and does: the routes under /api/work-window, and /work-window.

import { Failure } from '../../kit/failure.ts'
import { holds, WORK_WINDOW } from '../../kit/holding/registry.ts'
import { findAgent, flush } from '../../kit/host/adapter/agents.ts'
import { addCommand } from '../../kit/host/adapter/commands.ts'
import { titleOf } from '../../kit/host/adapter/titles.ts'
import type { Agent, Json } from '../../kit/host/dsh.ts'
import type { Plugin } from '../../kit/host/plugin.ts'
import type { HeldTask, Language, StatusQuery, Target } from '../addon.d.ts'
import type { Gate } from './gate.ts'

export function addControls(plugin: Plugin, gate: Gate): void {
  const { window } = gate
  const { ctx } = plugin

  function heldTask([sessionId, problem]: [string, string | null]): HeldTask {
    const agent = findAgent(ctx, sessionId)
    if (!agent) return { sessionId, problem, title: null, unfinished: !problem, messages: [], alsoPaused: false }
    const { parkedTask, waiting } = holds.view(agent)
    return {
      sessionId,
      problem,
      title: titleOf(ctx, agent.session) ?? null,
      unfinished: parkedTask,
      messages: waiting.map(({ id, text }) => ({ id, text })),
      alsoPaused: hasOtherHolder(agent),
    }
  }

  function statusQuery(at: string | null, language: Language): StatusQuery {
    return { at, language, held: window.held().map(heldTask), now: Date.now() }
  }

  function heldTarget(body: Json): Target {
    const target = window.readTarget(body as Target)
    if (window.held().some(([sessionId]) => sessionId === target.sessionId)) return target
    throw new Failure('not-held', 'the work window holds nothing in that session', 409)
  }

  plugin.route('/api/work-window/status', {
    async GET({ query }) {
      const language = query.get('lang')?.startsWith('zh') ? 'zh' : 'en'
      if (query.has('lang')) gate.language = language
      const status = window.status(statusQuery(query.get('at'), language))
      // What shows as held must outlive a crash.
      const shown = status.held.flatMap(({ sessionId }) => findAgent(ctx, sessionId) ?? [])
      await Promise.all([gate.listed(), ...shown.map(({ session }) => flush(ctx, session))])
      return status
    },
  })

  plugin.route('/api/work-window/run-now', {
    POST({ body }) {
      const { sessionId } = heldTarget(body)
      const agent = findAgent(ctx, sessionId)
      gate.runNow(sessionId)
      return { stillPaused: agent !== undefined && hasOtherHolder(agent) }
    },
  })

  plugin.route('/api/work-window/remove', {
    POST({ body }) {
      const { sessionId, messageId } = heldTarget(body)
      const agent = findAgent(ctx, sessionId)
      if (typeof messageId === 'string') {
        if (agent && gate.holding.remove(agent, messageId)) return
        throw new Failure('not-waiting', 'that message is no longer waiting', 409)
      }
      if (agent) holds.dropTask(agent)
      else gate.release(sessionId)
    },
  })

  ctx.inject(['commands'], (withCommands) => {
    addCommand(withCommands, {
      name: 'work-window',
      description: 'Show the work window and what it holds',
      handler: () => ({ kind: 'success', text: window.report(statusQuery(null, gate.language)) }),
    })
  })
}

function hasOtherHolder(agent: Agent): boolean {
  return holds.view(agent).holders.some((holder) => holder !== WORK_WINDOW)
}

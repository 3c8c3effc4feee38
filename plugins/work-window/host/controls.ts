// What the person sees and does: the routes under /api/work-window, and /work-window.

import { Failure } from '../../kit/failure.ts'
import { describeClosing } from '../../kit/holding/closing-text.ts'
import { holds } from '../../kit/holding/registry.ts'
import { findAgent } from '../../kit/host/adapter/agents.ts'
import { addCommand } from '../../kit/host/adapter/commands.ts'
import { providerIds } from '../../kit/host/adapter/provider.ts'
import type { Json } from '../../kit/host/dsh.ts'
import type { Plugin } from '../../kit/host/plugin.ts'
import type { Settings } from '../../kit/settings/settings.ts'
import type { Target, WeekQuery } from '../addon.d.ts'
import type { WindowStatus } from '../wire.ts'
import type { Gate } from './gate.ts'
import { HeldTasks, hasOtherHolder } from './held-tasks.ts'

export function addControls(plugin: Plugin, gate: Gate, settings: Settings): void {
  const { window } = gate
  const { ctx } = plugin
  const tasks = new HeldTasks(ctx, gate)

  function heldTarget(body: Json): Target {
    const target = window.readTarget(body as Target)
    if (window.held().some(([sessionId]) => sessionId === target.sessionId)) return target
    throw new Failure('not-held', 'the work window holds nothing in that session', 409)
  }

  plugin.route('/api/work-window/status', {
    async GET({ query }): Promise<WindowStatus> {
      const language = query.get('lang')?.startsWith('zh') ? 'zh' : 'en'
      if (query.has('lang')) gate.language = language
      gate.checkProviders()
      await gate.listed()
      const status = window.status({ at: query.get('at'), language, held: [], now: Date.now() })
      const held = tasks.list()
      // What shows as held must outlive a crash.
      await Promise.all([gate.listed(), holds.saved()])
      return { ...status, ...held, mistake: settings.mistake?.[language] ?? null, ...(await gate.holding.closing()) }
    },
  })

  plugin.route('/api/work-window/week', {
    POST: ({ body }) => window.week({ ...(body as WeekQuery), providers: providerIds(ctx), now: Date.now() }),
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
      async handler() {
        const { language } = gate
        const report = window.report({ at: null, language, held: tasks.list().held, now: Date.now() })
        const lines = [settings.mistake?.[language], report, describeClosing(language, await gate.holding.closing())]
        return { kind: 'success', text: lines.filter(Boolean).join('\n') }
      },
    })
  })
}

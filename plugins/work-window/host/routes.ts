// The routes under /api/work-window.

import { Failure } from '../../kit/failure.ts'
import { holds } from '../../kit/holding/registry.ts'
import { findAgent } from '../../kit/host/adapter/agents.ts'
import { providerIds } from '../../kit/host/adapter/provider.ts'
import type { Json } from '../../kit/host/dsh.ts'
import type { Plugin } from '../../kit/host/plugin.ts'
import type { GoOn, Reader, Target, WeekQuery } from '../addon.d.ts'
import type { WindowStatus } from '../wire.ts'
import type { Parts } from './commands.ts'
import { hasOtherHolder } from './held-tasks.ts'

export function addRoutes(plugin: Plugin, { gate, meter, tasks, settings }: Parts, readerChanged: () => void): void {
  const { window } = gate
  const { ctx } = plugin

  function post(name: string, answer: (body: Json) => unknown): void {
    plugin.route(`/api/work-window/${name}`, { POST: ({ body }) => answer(body) })
  }

  const heldTarget = (body: Json) => window.heldTarget(body as Target)

  plugin.route('/api/work-window/status', {
    async GET({ query }): Promise<WindowStatus> {
      const language = query.get('lang')?.startsWith('zh') ? 'zh' : 'en'
      const reader: Reader = { language, zone: query.get('zone')?.slice(0, 64) ?? null }
      if (query.has('lang') && window.setReader(reader)) {
        plugin.attempt('remember the language', window.saveReader)
        readerChanged()
      }
      gate.checkProviders()
      await Promise.all([meter.readOthers(), gate.listed()])
      const [at, sessionId] = [query.get('at'), query.get('sessionId')]
      const status = window.status({ at, reader, sessionId, now: Date.now() })
      const held = tasks.list()
      // What shows as held or spent must outlive a crash.
      await Promise.all([gate.listed(), holds.saved()])
      return { ...status, ...held, mistake: settings.mistake?.[language] ?? null, ...(await gate.holding.closing()) }
    },
  })

  post('week', (body) => window.week({ ...(body as WeekQuery), providers: providerIds(ctx), now: Date.now() }))
  post('skip', () => gate.skip(true))
  post('unskip', () => gate.skip(false))

  post('run-now', (body) => {
    const { sessionId } = heldTarget(body)
    if (!window.mayRunNow({ sessionId, now: Date.now() })) {
      throw new Failure('over-budget', 'a budget holds that session. Raise its cap first', 409)
    }
    const agent = findAgent(ctx, sessionId)
    gate.runNow(sessionId)
    return { stillPaused: agent !== undefined && hasOtherHolder(agent) }
  })

  post('move', (body) => {
    const { sessionId, before = null } = heldTarget(body)
    return gate.move(sessionId, before)
  })

  post('remove', (body) => {
    const { sessionId, messageId } = heldTarget(body)
    const agent = findAgent(ctx, sessionId)
    if (typeof messageId === 'string') {
      if (agent && gate.holding.remove(agent, messageId)) return
      throw new Failure('not-waiting', 'that message is no longer waiting', 409)
    }
    if (agent) meter.stopTask(agent)
    else gate.release(sessionId)
  })

  post('go-on', (body) => {
    window.goOn({ ...(body as GoOn), now: Date.now() })
    return gate.budgetChanged()
  })
}

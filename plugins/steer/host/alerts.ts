// Polls the addon for alerts, and hands them to the pages and to `notifyCommand`.

import { randomUUID } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import type { Plugin } from '../../kit/host/plugin.ts'
import type { Settings } from '../../kit/settings/settings.ts'
import type { Alert, OverviewPoll } from '../addon.d.ts'
import type { AlertsReply } from '../replies.ts'
import type { Steer } from './backlog.ts'
import { startNotifying } from './notify-command.ts'

export interface Alerts {
  poll(): OverviewPoll
  /** Waits for as long as `seen` is the current revision. */
  next(seen: string | null, signal: AbortSignal): Promise<AlertsReply>
}

interface Callbacks {
  /** It is time to poll, though nothing has happened. */
  onDeadline(): void
  onChange(): void
}

export function openAlerts(plugin: Plugin, steer: Steer, settings: Settings, callbacks: Callbacks): Alerts {
  const notify = startNotifying(plugin)
  const waiting = new EventEmitter().setMaxListeners(0)
  const readConfig = () => steer.readConfig(settings.config ?? {})
  let config = readConfig()
  let reply: AlertsReply = { alerts: [], revision: randomUUID() }
  let timer: NodeJS.Timeout | undefined

  settings.onChange(() => {
    config = readConfig()
  })
  plugin.ctx.effect(() => () => {
    clearTimeout(timer)
    waiting.emit('change')
  })

  function publish(alerts: Alert[]): void {
    if (JSON.stringify(alerts) === JSON.stringify(reply.alerts)) return
    reply = { alerts, revision: randomUUID() }
    waiting.emit('change')
    callbacks.onChange()
  }

  return {
    poll() {
      const now = Date.now()
      const poll = steer.poll({ longTaskMs: config.longTaskSeconds * 1000, now })
      const { news, deadline } = poll
      clearTimeout(timer)
      if (deadline !== null) timer = setTimeout(callbacks.onDeadline, deadline - now).unref()
      publish(steer.alerts())
      for (const alert of news) notify(config.notifyCommand ?? [], alert)
      return poll
    },
    async next(seen, signal) {
      if (seen === reply.revision) await once(waiting, 'change', { signal }).catch(() => {})
      return reply
    },
  }
}

import { installCustody } from '../../kit/holding/index.ts'
import type { Context } from '../../kit/host/dsh.ts'
import { type PluginDescription, runPlugin } from '../../kit/host/plugin.ts'
import type { Services } from '../addon.d.ts'
import { Backlog } from './backlog.ts'
import { addRoutes } from './routes.ts'
import { followSessions } from './sessions.ts'

export const name = 'bridle-steer'

const PLUGIN: PluginDescription = {
  name: 'steer',
  needs: ['agents', 'sessions'],
  replaces: ['dsh-steer'],
}

export function apply(ctx: Context, config: unknown): void {
  runPlugin<Services>(ctx, PLUGIN, config, (plugin, settings) => {
    installCustody(plugin, { keepsAll: false })
    const backlog = new Backlog(plugin.open('steer', null))
    addRoutes(plugin, backlog.steer, followSessions(plugin, backlog, settings))
  })
}

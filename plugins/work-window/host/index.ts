// The host half of dsh-bridle-work-window.

import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import type { Context } from '../../kit/host/dsh.ts'
import { dshHome, storageFolder } from '../../kit/host/home.ts'
import { type PluginDescription, runPlugin } from '../../kit/host/plugin.ts'
import type { Services } from '../addon.d.ts'
import { addCommands } from './commands.ts'
import { followConfig } from './config.ts'
import { Gate } from './gate.ts'
import { HeldTasks } from './held-tasks.ts'
import { listen } from './listeners.ts'
import { Meter } from './meter.ts'
import { addRoutes } from './routes.ts'

export const name = 'bridle-work-window'

const PLUGIN: PluginDescription = {
  name: 'work-window',
  needs: ['agents', 'sessions'],
  replaces: ['@local/dsh-work-window', 'dsh-work-window'],
}

export function apply(ctx: Context, config: unknown): void {
  runPlugin<Services>(ctx, PLUGIN, config, (plugin, settings) => {
    const window = plugin.open('window', {
      config: settings.config,
      cacheFolder: join(dshHome(), 'cache', 'work-window'),
      folder: storageFolder('work-window'),
      writer: randomUUID().slice(0, 8),
      now: Date.now(),
    })
    const gate = new Gate(plugin, window)
    const parts = { gate, meter: new Meter(plugin, gate), tasks: new HeldTasks(plugin.ctx, gate), settings }
    listen(plugin, gate)
    followConfig(plugin, gate, settings)
    addRoutes(plugin, parts, addCommands(plugin, parts))
  })
}

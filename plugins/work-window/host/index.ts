// The host half of dsh-bridle-work-window.

import { join } from 'node:path'
import type { Context } from '../../kit/host/dsh.ts'
import { dshHome, storageFolder } from '../../kit/host/home.ts'
import { type PluginDescription, runPlugin } from '../../kit/host/plugin.ts'
import type { Services } from '../addon.d.ts'
import { followConfig } from './config.ts'
import { addControls } from './controls.ts'
import { Gate } from './gate.ts'
import { listen } from './listeners.ts'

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
      heldList: join(storageFolder('work-window'), 'held.json'),
    })
    const gate = new Gate(plugin, window)
    listen(plugin, gate)
    followConfig(plugin, gate, settings)
    addControls(plugin, gate, settings)
  })
}

// The host half of dsh-bridle-work-window.

import { join } from 'node:path'
import { addPromptSection } from '../../kit/host/adapter/system-prompt.ts'
import type { Context } from '../../kit/host/dsh.ts'
import { dshHome, storageFolder } from '../../kit/host/home.ts'
import { type PluginDescription, runPlugin } from '../../kit/host/plugin.ts'
import type { Services } from '../addon.d.ts'
import { addControls } from './controls.ts'
import { Gate } from './gate.ts'
import { syncHolidays } from './holiday-sync.ts'
import { listen } from './listeners.ts'

export const name = 'bridle-work-window'

const PLUGIN: PluginDescription = {
  name: 'work-window',
  needs: ['agents', 'sessions'],
  replaces: ['@local/dsh-work-window', 'dsh-work-window'],
}

export function apply(ctx: Context, config: unknown): void {
  runPlugin<Services>(ctx, PLUGIN, (plugin) => {
    const window = plugin.open('window', {
      config: config ?? null,
      cacheFolder: join(dshHome(), 'cache', 'work-window'),
      heldList: join(storageFolder('work-window'), 'held.json'),
    })
    const { policyText, syncEveryMs } = window.settings()
    const gate = new Gate(plugin, window)
    listen(plugin, gate)
    addControls(plugin, gate)
    plugin.ctx.inject(['systemPrompt'], (ctx) => addPromptSection(ctx, 'bridle-work-window:policy', 700, policyText))
    if (syncEveryMs !== null) syncHolidays(plugin, window, syncEveryMs)
  })
}

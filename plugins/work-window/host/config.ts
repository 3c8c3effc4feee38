// Keeps the gate, the system prompt and the holiday sync in step with the config. Nothing restarts,
// so what is held stays held and a Run now goes on.

import { isDeepStrictEqual } from 'node:util'
import { whenBooted } from '../../kit/host/adapter/other-plugins.ts'
import { onProvider, providerIds } from '../../kit/host/adapter/provider.ts'
import { rootOf } from '../../kit/host/adapter/subagents.ts'
import { addPromptSection } from '../../kit/host/adapter/system-prompt.ts'
import type { Dispose } from '../../kit/host/dsh.ts'
import type { Plugin } from '../../kit/host/plugin.ts'
import type { Settings } from '../../kit/settings/settings.ts'
import type { Gate } from './gate.ts'
import { syncHolidays } from './holiday-sync.ts'

export function followConfig(plugin: Plugin, gate: Gate, settings: Settings): void {
  const { ctx } = plugin
  const { window } = gate
  let stopSync: Dispose | undefined
  let isHearingProviders = false
  let policy = ''
  let providers: string[] | null = null

  function start(): void {
    const { syncEveryMs, filtersProviders } = window.needs()
    policy = window.policyText()
    stopSync?.()
    stopSync = syncEveryMs === null ? undefined : syncHolidays(plugin, window, syncEveryMs)
    if (!filtersProviders || isHearingProviders) return
    isHearingProviders = true
    onProvider(ctx, (agent, provider) => {
      const root = rootOf(ctx, agent)
      gate.tellProvider(root, provider, root !== agent)
    })
  }

  function configure(): void {
    const { config } = settings
    settings.setOwnMistake(window.configure({ config, providers, now: Date.now() }))
    start()
    gate.configChanged()
  }

  /** Reads the config again if the host has gained or lost a provider, as it can while it runs. */
  function checkProviders(): void {
    const now = window.needs().checksProviders ? providerIds(ctx) : providers
    if (isDeepStrictEqual(now, providers)) return
    providers = now
    configure()
  }

  start()
  gate.checkProviders = checkProviders
  settings.onChange(() => {
    providers = providerIds(ctx)
    configure()
  })
  if (window.needs().checksProviders) plugin.attempt('check the providers', () => whenBooted(ctx).then(checkProviders))
  ctx.inject(['systemPrompt'], (withPrompt) =>
    addPromptSection(withPrompt, 'bridle-work-window:policy', 700, () => policy),
  )
}

// `/work-window` and `/budget`, in the language of the page that last made a request.

import { describeClosing } from '../../kit/holding/closing-text.ts'
import { addCommand } from '../../kit/host/adapter/commands.ts'
import { rootOf } from '../../kit/host/adapter/subagents.ts'
import type { Agent, Context, Dispose } from '../../kit/host/dsh.ts'
import type { Plugin } from '../../kit/host/plugin.ts'
import type { Settings } from '../../kit/settings/settings.ts'
import type { Gate } from './gate.ts'
import type { HeldTasks } from './held-tasks.ts'
import type { Meter } from './meter.ts'

const TEXT = {
  en: {
    'work-window': { description: 'View or skip the pause window', hint: '[skip | unskip]' },
    budget: { description: 'View costs or set a cap for this task', hint: '[amount | off]' },
  },
  zh: {
    'work-window': { description: '查看或跳过暂停时段', hint: '[skip | unskip]' },
    budget: { description: '查看费用或设置此任务的上限', hint: '[金额 | off]' },
  },
}

export interface Parts {
  gate: Gate
  meter: Meter
  tasks: HeldTasks
  settings: Settings
}

/** Gives a function to call when the language may have changed. */
export function addCommands(plugin: Plugin, { gate, meter, tasks, settings }: Parts): () => void {
  const { window } = gate
  const handlers = {
    async 'work-window'(root: Agent, typed: string) {
      const command = window.readWindowCommand(typed)
      if (command !== 'show') await gate.skip(command === 'skip')
      const language = window.language()
      const report = window.report({ sessionId: root.id, held: tasks.list().held, now: Date.now() })
      const closing = describeClosing(language, await gate.holding.closing())
      return [settings.mistake?.[language], report, closing].filter(Boolean).join('\n')
    },
    async budget(root: Agent, typed: string) {
      await meter.readOthers()
      const answer = window.budgetCommand({ sessionId: root.id, typed, now: Date.now() })
      await gate.budgetChanged(root)
      return answer
    },
  }

  let host: Context | undefined
  let registered: { language: string; stops: Dispose[] } | undefined
  function register(): void {
    const [ctx, language] = [host, window.language()]
    if (!ctx || registered?.language === language) return
    for (const stop of registered?.stops ?? []) stop()
    const stops = (['work-window', 'budget'] as const).map((name) => {
      const { description, hint } = TEXT[language][name]
      return addCommand(ctx, {
        name,
        description,
        input: { hint },
        handler: async ({ agent, rawInput }) => ({
          kind: 'success',
          text: await handlers[name](rootOf(plugin.ctx, agent), rawInput),
        }),
      })
    })
    registered = { language, stops }
  }
  plugin.ctx.inject(['commands'], (ctx) => {
    ;[host, registered] = [ctx, undefined]
    register()
  })
  return register
}

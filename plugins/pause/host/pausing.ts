// The person's pause as a holder: of one session by a latch, and of all by a stored switch.

import { type Holding, installHolder } from '../../kit/holding/index.ts'
import { holds, OUTAGE, PAUSE, registry } from '../../kit/holding/registry.ts'
import { toState } from '../../kit/holding/view.ts'
import { rootOf } from '../../kit/host/adapter/subagents.ts'
import type { Agent } from '../../kit/host/dsh.ts'
import type { PluginWith } from '../../kit/host/plugin.ts'
import type { Settings } from '../../kit/settings/settings.ts'
import type { PauseCommand, Services } from '../addon.d.ts'
import { describeState } from '../state-text.ts'
import { type Language, TEXT } from '../text.ts'
import type { PauseStatus, SessionPause } from '../wire.ts'
import { Outages } from './outages.ts'
import { PauseAll } from './pause-all.ts'

export type Pausing = ReturnType<typeof startPausing>

export function startPausing(plugin: PluginWith<Services>, rules: Services['rules']['methods'], settings: Settings) {
  const { ctx } = plugin
  const all = new PauseAll(plugin, () => holding)
  const outages = new Outages(plugin, settings)
  const holding: Holding = installHolder(plugin, {
    name: PAUSE,
    holds: (root) => all.holds(root),
    onMove: (from, to) => all.carry(from, to),
    needsPerson: (root) => holds.view(root).holders.includes(PAUSE) || !isTriedAgain(root),
    describe(root) {
      const { outage, interrupted } = holds.view(root)
      if (!outage && !interrupted) return undefined
      // The setback alone, without a headline for a pause that is there too.
      const setback = (language: Language) => ({ ...pausing.describe(root, language), state: 'waiting' as const })
      return inBothLanguages((language) => describeState(language, setback(language)).join(' '))
    },
    action: (root) => ({
      label: inBothLanguages((language) =>
        isTriedAgain(root) ? TEXT[language].tryNow : TEXT[language].buttons.paused,
      ),
      run: () => pausing.run(root, 'resume'),
    }),
    holdsOutages: () => outages.isInUse,
    closeRisks: async () => [...(await all.closeRisks()), ...outages.stored.saver.closeRisks()],
  })
  // Effects end in reverse order, so the holder is still there for this one.
  ctx.effect(() => () => outages.stop())

  function isTriedAgain(root: Agent): boolean {
    return typeof outages.describe(root)?.nextTryInMs === 'number'
  }

  function describeHolder(name: string, root: Agent, language: Language): string {
    let sentence = TEXT[language].heldBy(name)
    plugin.attempt(`ask ${name} why it holds`, () => {
      sentence = registry().holders.get(name)?.describe?.(root)?.[language] ?? sentence
    })
    return sentence
  }

  const pausing = {
    all,
    outages,

    /** Throws a `Failure` if the command has nothing to do. `withAlike` also resumes all that the same outage stopped. */
    async run(agent: Agent, command: PauseCommand, { withAlike = false } = {}): Promise<void> {
      const root = rootOf(ctx, agent)
      if (command === 'resume') await outages.takePickedModel(root)
      rules.check({ command, view: toState(holds.view(root)) })
      if (command === 'resume') outages.resuming(root, withAlike)
      const freed = command !== 'pause' && all.free(root)
      const act = { pause: holding.request, 'pause-cancel': holding.withdraw, resume: holding.resume }
      act[command](root)
      await Promise.all([holds.saved(), freed])
    },

    async remove(agent: Agent, messageId: string): Promise<boolean> {
      const root = rootOf(ctx, agent)
      const isWaiting = holds.view(root).waiting.some(({ id }) => id === messageId)
      if (!isWaiting || !holding.remove(root, messageId)) return false
      holding.changed(root)
      await holds.saved()
      return true
    },

    describe(agent: Agent, language: Language): SessionPause {
      const root = rootOf(ctx, agent)
      const view = holds.view(root)
      const state = rules.state(toState(view))
      const otherHolds = view.holders
        .filter((name) => name !== PAUSE && name !== OUTAGE)
        .map((name) => describeHolder(name, root, language))
        .map((sentence) => (state === 'paused' ? TEXT[language].ifResumed(sentence) : sentence))
      const { waiting, failure, subagents, interrupted } = view
      const setbacks = { failure, outage: outages.describe(root), interrupted }
      return { state, byPauseAll: all.holds(root), otherHolds, waiting, subagents: subagents.length, ...setbacks }
    },

    async status(): Promise<PauseStatus> {
      return { ...(await holding.closing()), pauseAll: all.isActive, problem: all.problem }
    },
  }
  return pausing
}

function inBothLanguages(say: (language: Language) => string): Record<Language, string> {
  return { en: say('en'), zh: say('zh') }
}

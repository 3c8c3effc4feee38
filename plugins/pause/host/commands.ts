// The slash commands, in the language of the page that last made a request, since a host has no locale of its own.

import { Failure, messageOf } from '../../kit/failure.ts'
import { describeClosing } from '../../kit/holding/closing-text.ts'
import { holds } from '../../kit/holding/registry.ts'
import { addCommand } from '../../kit/host/adapter/commands.ts'
import type { Agent, CommandResult, Dispose } from '../../kit/host/dsh.ts'
import type { Plugin } from '../../kit/host/plugin.ts'
import type { PauseCommand } from '../addon.d.ts'
import { describeNextTry, describeState } from '../state-text.ts'
import { type Language, TEXT } from '../text.ts'
import type { Pausing } from './pausing.ts'

type CommandName = keyof (typeof TEXT)['en']['descriptions']

export function registerCommands(plugin: Plugin, pausing: Pausing) {
  let language: Language = 'en'
  const text = () => TEXT[language]
  const success = (...sentences: string[]): CommandResult => ({ kind: 'success', text: sentences.join(' ') })
  const error = (...sentences: string[]): CommandResult => ({ kind: 'error', text: sentences.join(' ') })

  async function control(agent: Agent, command: PauseCommand): Promise<CommandResult> {
    await pausing.run(agent, command)
    const { state, otherHolds } = pausing.describe(agent, language)
    if (command === 'pause') return success(text().states[state])
    if (otherHolds.length > 0) return success(text().lifted, ...otherHolds)
    return success(command === 'resume' ? text().resumed : text().withdrawn)
  }

  async function closing(): Promise<string[]> {
    await holds.saved()
    const status = await pausing.status()
    return [describeClosing(language, status), ...(status.problem ? [status.problem] : [])]
  }

  const handlers: Record<CommandName, (agent: Agent) => CommandResult | Promise<CommandResult>> = {
    pause: (agent) => control(agent, 'pause'),
    'pause-cancel': (agent) => control(agent, 'pause-cancel'),
    resume: (agent) => control(agent, 'resume'),
    'pause-all': async () =>
      (await pausing.all.start()) ? success(text().allPaused, ...(await closing())) : error(text().allAlreadyPaused),
    async 'resume-all'() {
      const failures = await pausing.all.end()
      if (!failures) return error(text().allNotPaused)
      return failures.length > 0 ? error(text().notResumed(failures.join('; '))) : success(text().allResumed)
    },
    async 'pause-status'(agent) {
      const pause = pausing.describe(agent, language)
      const { byPauseAll, otherHolds, outage } = pause
      const standing = [
        ...describeState(language, pause),
        ...(typeof outage?.nextTryInMs === 'number' ? [describeNextTry(language, outage.nextTryInMs)] : []),
        ...(byPauseAll ? [text().allPaused] : []),
        ...otherHolds,
      ]
      // An answer of one line is shown only briefly, which is too short to read a list of reasons.
      return { kind: 'success', text: [standing.join(' '), ...(await closing())].join('\n') }
    },
  }

  async function answer(name: CommandName, agent: Agent): Promise<CommandResult> {
    try {
      return await handlers[name](agent)
    } catch (failure) {
      return error((failure instanceof Failure && text().refusals[failure.code]) || messageOf(failure))
    }
  }

  function register(): Dispose[] {
    return (Object.keys(handlers) as CommandName[]).map((name) =>
      addCommand(plugin.ctx, {
        name,
        description: text().descriptions[name],
        handler: ({ agent }) => answer(name, agent),
      }),
    )
  }

  let registered = register()
  return {
    language: () => language,
    speak(next: Language): void {
      if (next === language) return
      language = next
      for (const dispose of registered) dispose()
      registered = register()
    },
  }
}

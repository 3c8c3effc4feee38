// Notices an event that the host no longer sends. Listening for one raises no error, so a holder would
// otherwise say that it holds, and never be asked.

import type { Agent, Context, Events } from '../dsh.ts'
import { seamFailed } from '../health.ts'
import { liveAgents } from './agents.ts'
import { waitingIn } from './inbox.ts'

type EventName = keyof Events

/** An agent that was at rest sends each of these before it asks to take a step. */
const BEFORE_A_STEP: EventName[] = [
  'agent/inbox/inserted',
  'agent/status',
  'session/event',
  'agent/inbox/claimed',
  'system-prompt/assemble',
]

/** It watches the first step that begins after the plugin has started, and then stops listening. */
export class SilenceWatch {
  readonly #wanted = new Set<EventName>()
  readonly #heard = new Set<EventName>()

  readonly listening = (name: EventName): void => void this.#wanted.add(name)
  readonly heard = (name: EventName): void => void this.#heard.add(name)

  /** Call it once the plugin has added its own listeners. */
  start(ctx: Context): void {
    if (!this.#wanted.has('session/event')) return
    const wanted = new Set(this.#wanted)
    const present = liveAgents(ctx)
    // Some of the events of an agent that was already at work came before we listened.
    const underWay = new Set(present.filter(isUnderWay).map(({ id }) => id))

    const expect = (sessionId: string, names: EventName[]) => {
      const isNew = !present.some(({ id }) => id === sessionId)
      for (const seam of isNew ? ['agent/created' as const, ...names] : names) {
        if (wanted.has(seam) && !this.#heard.has(seam)) seamFailed({ seam, how: 'ignored' })
      }
    }
    const stopHook = ctx.on('agent/pre-step', ({ agent }, next) => {
      if (!underWay.has(agent.id)) expect(agent.id, BEFORE_A_STEP)
      return next()
    })
    const stopListener = ctx.on('session/event', (session, { type }) => {
      if (type !== 'step/start' || underWay.has(session.id)) return
      expect(session.id, [...BEFORE_A_STEP, 'agent/pre-step'])
      stopHook()
      stopListener()
    })
  }
}

function isUnderWay(agent: Agent): boolean {
  return agent.status === 'running' || waitingIn(agent).length > 0
}

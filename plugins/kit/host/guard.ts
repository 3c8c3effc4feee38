// Keeps our errors out of the host, where one would fail a turn or keep a session from opening. A
// plugin only ever gets a guarded context, so no listener, hook or clean-up can go without.

import { messageOf } from '../failure.ts'
import type { Context, Events } from './dsh.ts'
import { trySeam, useSeam } from './health.ts'

type Callback = (...args: unknown[]) => unknown

export interface Observer {
  /** An error of ours was stopped. */
  caught(what: string, cause: string): void
  /** The plugin has begun to listen for an event. */
  listening(name: keyof Events): void
  heard(name: keyof Events): void
}

export function guard(host: Context, observer: Observer): Context {
  /** Gives a promise only if `work` does, since some hosts wait for a listener. */
  function contain(what: string, work: () => unknown): Promise<void> | undefined {
    const caught = (error: unknown) => void observer.caught(what, messageOf(error))
    try {
      const result = work()
      // A listener that returned a value would keep the host from calling the next one.
      return result instanceof Promise ? result.then(() => {}, caught) : undefined
    } catch (error) {
      return caught(error)
    }
  }

  /** If the hook fails, the host gets what it would have got without it. */
  async function containHook(what: string, hook: Callback, args: unknown[]): Promise<unknown> {
    const callNext = async () => (args.at(-1) as Callback)()
    let rest: Promise<unknown> | undefined
    const next = () => (rest ??= callNext())
    try {
      return await hook(...args.slice(0, -1), next)
    } catch (error) {
      // If the error was that of a later hook, this throws it again, and it is not ours to stop.
      const result = await next()
      observer.caught(what, messageOf(error))
      return result
    }
  }

  return {
    host,
    get: (name) => useSeam('context', () => host.get(name)),
    on(name, listener, options) {
      const what = `handle ${name}`
      const guarded = (...args: unknown[]) => {
        observer.heard(name)
        // The host wants a stream at once, and no promise of one. This hook stops its own errors.
        if (name === 'llm/stream') return (listener as Callback)(...args)
        const isHook = typeof args.at(-1) === 'function'
        if (isHook) return containHook(what, listener as Callback, args)
        return contain(what, () => (listener as Callback)(...args))
      }
      const stop = trySeam(name, () => host.on(name, guarded as never, options))
      if (stop) observer.listening(name)
      return stop ?? (() => {})
    },
    effect(setUp) {
      const tearDown = setUp()
      try {
        return host.effect(() => () => contain('clean up', tearDown))
      } catch (error) {
        contain('clean up', tearDown)
        throw error
      }
    },
    inject: (services, start) =>
      useSeam('context', () => host.inject(services, (child) => contain('start', () => start(guard(child, observer))))),
  }
}

import { setTimeout as sleep } from 'node:timers/promises'

/** Far longer than anything should take, since a loaded machine must not fail a test. Lower it to fail sooner. */
export const PATIENCE_MS = Number(process.env.BRIDLE_PATIENCE_MS ?? 120_000)

type Truthy<T> = Exclude<T, false | null | undefined | 0 | ''>

/** Gives the first truthy result of `check`. A check that throws is tried again. */
export async function until<T>(
  what: string,
  check: () => T | Promise<T>,
  patienceMs = PATIENCE_MS,
): Promise<Truthy<T>> {
  const deadline = performance.now() + patienceMs
  let cause: unknown
  for (let pause = 5; performance.now() < deadline; pause = Math.min(pause * 1.5, 150)) {
    try {
      const result = await check()
      if (result) return result as Truthy<T>
    } catch (error) {
      cause = error
    }
    await sleep(pause)
  }
  throw new Error(`Gave up waiting for ${what}`, { cause })
}

/** Something for a scripted reply to wait on until the test opens it. */
export function gate(): { opened: Promise<void>; open(): void } {
  const { promise, resolve } = Promise.withResolvers<void>()
  return { opened: promise, open: resolve }
}

// Draws a component in one of the host's slots.

import type { ComponentType } from 'react'
import type { PageContext, SlotEntry } from '../dsh.ts'
import { reportSeam } from '../health.ts'

/** A page has all its slots once it has loaded, which takes far less than this. */
export const OVERDUE_MS = 20_000

/** Asking for a slot that the page lacks raises no error, so this holds those that have not appeared yet. */
const awaited = new Set<string>()

export function fillSlot<Props>(ctx: PageContext, name: string, entry: SlotEntry, component: ComponentType<Props>) {
  function register(): unknown {
    try {
      const unregister = ctx.slots.register({ name, ...entry }, component)
      if (awaited.delete(name) && awaited.size === 0) reportSeam('slots')
      return unregister
    } catch (error) {
      reportSeam('slots', 'threw', error)
      return () => {}
    }
  }

  awaited.add(name)
  try {
    ctx.slots.inject(name, register)
  } catch (error) {
    reportSeam('slots', 'threw', error)
  }
  ctx.effect(() => {
    const timer = setTimeout(() => awaited.has(name) && reportSeam('slots', 'absent', name), OVERDUE_MS)
    return () => clearTimeout(timer)
  })
}

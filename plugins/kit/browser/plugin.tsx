// Starts a browser half: its styles, its language, and controls that show only while its host half is on.

import type { ComponentType } from 'react'
import type { PageContext, SlotEntry } from './dsh.ts'
import { followHostHalf, useIsHostHalfOn } from './host-state.ts'
import { OffNotice } from './OffNotice.tsx'
import parts from './parts.css'
import { followLocale } from './text.ts'

/** Export this from a browser half, beside `apply`. */
export const inject = ['slots', 'locale']

export interface Page {
  readonly ctx: PageContext
  /** Draws a component in one of the host's slots. */
  slot<Props extends object>(name: string, entry: SlotEntry, Component: ComponentType<Props>): void
}

export function openPage(ctx: PageContext, { name, css }: { name: string; css: string }): Page {
  followLocale(ctx)
  ctx.effect(() => followHostHalf(name))
  ctx.effect(() => {
    const style = document.createElement('style')
    style.dataset.bridle = name
    style.textContent = parts + css
    document.head.append(style)
    return () => style.remove()
  })

  function register<Props>(slot: string, entry: SlotEntry, Component: ComponentType<Props>): void {
    ctx.slots.inject(slot, () => ctx.slots.register({ name: slot, ...entry }, Component))
  }

  register('shell.overlay', { id: `bridle-${name}-off` }, () => <OffNotice name={name} />)
  return { ctx, slot: (slot, entry, Component) => register(slot, entry, whileOn(Component)) }
}

function whileOn<Props extends object>(Component: ComponentType<Props>): ComponentType<Props> {
  return (props) => (useIsHostHalfOn() ? <Component {...props} /> : null)
}

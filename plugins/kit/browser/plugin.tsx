// Starts a browser half: its styles, its language, and controls that show only while its host half is on.

import type { ComponentType } from 'react'
import type { PluginName } from '../seams.ts'
import hostMarkup from './adapter/host-markup.css'
import { fillSlot } from './adapter/slots.ts'
import { CurrentPage } from './current-page.ts'
import type { PageContext, SlotEntry } from './dsh.ts'
import { reportSeam, reportSeamsTo } from './health.ts'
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

export function openPage(ctx: PageContext, { name, css = '' }: { name: PluginName; css?: string }): Page {
  reportSeamsTo(name)
  try {
    followLocale(ctx)
  } catch (error) {
    reportSeam('locale', 'threw', error)
  }
  ctx.effect(() => followHostHalf(name))
  ctx.effect(() => {
    const style = document.createElement('style')
    style.dataset.bridle = name
    style.textContent = parts + hostMarkup + css
    document.head.append(style)
    return () => style.remove()
  })

  fillSlot(ctx, 'shell.overlay', { id: `bridle-${name}-off` }, () => <OffNotice name={name} />)
  return { ctx, slot: (slot, entry, Component) => fillSlot(ctx, slot, entry, whileOn(ctx, Component)) }
}

function whileOn<Props extends object>(ctx: PageContext, Component: ComponentType<Props>): ComponentType<Props> {
  return (props) =>
    useIsHostHalfOn() ? (
      <CurrentPage.Provider value={ctx}>
        <Component {...props} />
      </CurrentPage.Provider>
    ) : null
}

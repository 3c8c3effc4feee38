// Starts a browser half: its styles, language and settings, and controls that show only while its host half is on.

import type { ComponentType } from 'react'
import type { PluginName } from '../seams.ts'
import hostMarkup from './adapter/host-markup.css'
import { fillSettingsPage } from './adapter/settings-page.ts'
import { fillSlot } from './adapter/slots.ts'
import { CurrentPage } from './current-page.ts'
import type { PageContext, SlotEntry } from './dsh.ts'
import { reportSeam, reportSeamsTo } from './health.ts'
import { followHostHalf, useIsHostHalfOn } from './host-state.ts'
import { OffNotice } from './OffNotice.tsx'
import parts from './parts.css'
import { MistakeNotice } from './settings/MistakeNotice.tsx'
import { SettingsDialog } from './settings/SettingsDialog.tsx'
import { type FormParts, SettingsForm } from './settings/SettingsForm.tsx'
import settingsStyle from './settings/style.css'
import { dictionaries } from './settings/text.ts'
import { currentLanguage, followLocale } from './text.ts'

/** Export this from a browser half, beside `apply`. */
export const inject = ['slots', 'locale']

export interface Page {
  readonly ctx: PageContext
  /** Draws a component in one of the host's slots. */
  slot<Props extends object>(name: string, entry: SlotEntry, Component: ComponentType<Props>): void
}

interface PageOptions {
  name: PluginName
  css?: string
  form?: FormParts
}

export function openPage(ctx: PageContext, { name, css = '', form = {} }: PageOptions): Page {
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
    style.textContent = parts + settingsStyle + hostMarkup + css
    document.head.append(style)
    return () => style.remove()
  })

  const Form = () => <SettingsForm name={name} parts={form} />
  fillSlot(ctx, 'shell.overlay', { id: `bridle-${name}-notices` }, () => (
    <>
      <OffNotice name={name} />
      <MistakeNotice name={name} />
      <SettingsDialog name={name}>
        <Form />
      </SettingsDialog>
    </>
  ))
  fillSettingsPage(ctx, name, () => dictionaries[currentLanguage()].titles[name], Form)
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

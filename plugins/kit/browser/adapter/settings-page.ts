// Puts a plugin's form on its own page, or among the settings on a host that has no such pages.

import type { ComponentType } from 'react'
import type { PageContext } from '../dsh.ts'
import { reportSeam } from '../health.ts'

export function fillSettingsPage(ctx: PageContext, plugin: string, label: () => string, Form: ComponentType): void {
  const asSection = () => {
    const section = { name: 'settings.section', id: `bridle-${plugin}`, order: 100, label }
    return ctx.slots.inject(section.name, () => ctx.slots.register(section, Form))
  }
  try {
    const removeSection = asSection()
    const page = { name: 'plugins.bundle.config', key: `dsh-bridle-${plugin}` }
    ctx.slots.inject(page.name, () => {
      removeSection()
      return ctx.slots.register(page, Form)
    })
  } catch (error) {
    reportSeam('slots', 'threw', error)
  }
}

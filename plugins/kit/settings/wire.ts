// What a plugin's form and its host half say to each other.

import type { ConfigDraft, ConfigKey, Words } from './addon.d.ts'

/** GET gives the form. POST takes `{ changes }`, saves them, and gives the form. */
export function settingsPath(name: string): string {
  return `/api/bridle-${name}/settings`
}

/** POST takes `{ changes }`, and gives the form as it would be with them. */
export function draftPath(name: string): string {
  return `${settingsPath(name)}/draft`
}

/** New values by key. Null puts a key back to its default. */
export type Changes = ConfigDraft['config']

export interface Form {
  keys: ConfigKey[]
  draft: ConfigDraft
  canSave: boolean
  /** The row to put in `file`, where the host cannot save. */
  yaml: string
  file: string
}

export function mistakeHeading(name: string): Words {
  return { en: `dsh-bridle-${name} has a mistake in its config:`, zh: `dsh-bridle-${name} 的配置有误：` }
}

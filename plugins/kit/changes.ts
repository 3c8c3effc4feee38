// How a page hears that a plugin's state changed. Browsers allow six connections to a host, so all
// of Bridle's plugins share one long poll for each visible tab. Bundles of different versions meet
// here: add to these shapes, and never change them without a new key.

import type { SeamFailure } from './seams.ts'

export const CHANGES_KEY = Symbol.for('dsh-bridle.changes.v1')

export interface Health {
  /** Why the whole plugin is off, if it is. */
  off?: string
  offCode?: string
  failures?: SeamFailure[]
  /** The text to copy into a bug report, when something is off. */
  report?: string
  /** The mistake in its config, and what is done about it. */
  mistake?: { en: string; zh: string }
  /** Only one plugin reports this, so that the page says it once. */
  outdated?: Outdated
}

/** The plugins that are from an earlier release than the newest that is running. */
export interface Outdated {
  names: string[]
  release: string
}

export interface PluginState extends Health {
  release?: string
  /** Differs after every change, and after a restart. */
  revision: string
}

/** The answer to `GET changesPath(name)?seen=<revision>`, sent once the revision differs. */
export interface Changes {
  revision: string
  plugins: Record<string, PluginState>
}

export function changesPath(name: string): string {
  return `/api/bridle-${name}/changes`
}

/** What a page posts to that path about one of its own seams: how it failed, or no `how` if it works again. */
export type PageSeamNews = Pick<SeamFailure, 'seam'> & Partial<SeamFailure>

// How a page hears that a plugin's state changed. Browsers allow six connections to a host, so all
// of Bridle's plugins share one long poll for each visible tab. Bundles of different versions meet
// here: add to these shapes, and never change them without a new key.

export const CHANGES_KEY = Symbol.for('dsh-bridle.changes.v1')

export interface PluginState {
  /** Differs after every change, and after a restart. */
  revision: string
  /** Why the plugin is off, if it is. */
  off?: string
}

/** The answer to `GET changesPath(name)?seen=<revision>`, sent once the revision differs. */
export interface Changes {
  revision: string
  plugins: Record<string, PluginState>
}

export function changesPath(name: string): string {
  return `/api/bridle-${name}/changes`
}

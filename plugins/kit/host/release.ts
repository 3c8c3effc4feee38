// Which release of Bridle this bundle is from. People update plugins one at a time, so releases can meet.

import { readFileSync } from 'node:fs'

let release: string | undefined

export function thisRelease(): string {
  release ??= String(JSON.parse(readFileSync(new URL('./package.json', import.meta.url), 'utf8')).version)
  return release
}

/** Negative if `one` is the earlier. A bundle that states no release is earlier than any that does. */
export function compareReleases(one = '', other = ''): number {
  // Comparing by locale loads data that a start should not wait for.
  return one === other ? 0 : one.localeCompare(other, 'en', { numeric: true })
}

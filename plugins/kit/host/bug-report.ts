// What the page offers to copy into a bug report. It has names and versions, and nobody's text or paths.

import { readFileSync } from 'node:fs'
import type { PluginName, SeamFailure } from '../seams.ts'
import { hostVersion } from './adapter/host-version.ts'

export function bugReport(name: PluginName, offCode: string | undefined, failures: SeamFailure[]): string {
  const { version } = JSON.parse(readFileSync(new URL('./package.json', import.meta.url), 'utf8'))
  const { node, electron } = process.versions
  return [
    `dsh-bridle-${name} ${version}`,
    `DSH ${hostVersion()}`,
    `Node ${node}${electron ? `, Electron ${electron}` : ''}, ${process.platform}-${process.arch}`,
    ...(offCode ? [`off: ${offCode}`] : []),
    ...failures.map(({ seam, how }) => `${seam}: ${how}`),
  ].join('\n')
}

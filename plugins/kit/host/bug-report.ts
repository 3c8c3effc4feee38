// What the page offers to copy into a bug report. It has names and versions, and nobody's text or paths.

import type { PluginName, SeamFailure } from '../seams.ts'
import { hostVersion } from './adapter/host-version.ts'
import { thisRelease } from './release.ts'

export function bugReport(name: PluginName, offCode: string | undefined, failures: SeamFailure[]): string {
  const { node, electron } = process.versions
  return [
    `dsh-bridle-${name} ${thisRelease()}`,
    `DSH ${hostVersion()}`,
    `Node ${node}${electron ? `, Electron ${electron}` : ''}, ${process.platform}-${process.arch}`,
    ...(offCode ? [`off: ${offCode}`] : []),
    ...failures.map(({ seam, how }) => `${seam}: ${how}`),
  ].join('\n')
}

// The host's version, for a bug report. Nothing may depend on it.

import { readFileSync, realpathSync } from 'node:fs'
import module from 'node:module'

export function hostVersion(): string {
  try {
    const manifest = module.findPackageJSON('@deepseek-ai/dsh', realpathSync(process.argv[1] ?? ''))
    return JSON.parse(readFileSync(manifest ?? '', 'utf8')).version
  } catch {
    return 'of unknown version'
  }
}

import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** Where DSH keeps its data, by the host's own rule. */
export function dshHome(): string {
  const configured = process.env.DSH_HOME
  if (!configured?.trim()) return join(homedir(), '.dsh')
  return resolve(configured.replace(/^~(?=$|[/\\])/, () => homedir()))
}

/** The folder for a plugin's own files. */
export function storageFolder(name: string): string {
  return join(dshHome(), 'storages', `dsh-bridle-${name}`)
}

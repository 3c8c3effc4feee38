// Someone with no Rust and no checkout, who installs a release. Importing this takes Rust off the PATH.

import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { ALL_PLUGINS, Dsh, release } from '../../rig/index.ts'
import { allFive } from '../together/everything.js'

const hasRust = (folder) => ['cargo', 'rustc', 'cargo.exe'].some((name) => existsSync(join(folder, name)))
process.env.PATH = process.env.PATH.split(delimiter)
  .filter((folder) => !hasRust(folder))
  .join(delimiter)

export const PREVIOUS_VERSION = '0.1.0'
export const LOG_TARBALL = join(release().folder, `dsh-bridle-log-${release().version}.tgz`)
export const PLATFORMS = ['darwin-arm64', 'darwin-x64', 'linux-arm64', 'linux-x64', 'win32-x64']
export const logTarballFor = (platform) => join(release().folder, `dsh-bridle-log-${platform}-${release().version}.tgz`)

export const packageOf = (name) => `dsh-bridle-${name}`
export const previousTarballOf = (name) => join(release().previous, `${packageOf(name)}-${PREVIOUS_VERSION}.tgz`)

/** A DSH with no plugin yet, which is closed after the test. */
export function plainDsh(t, host) {
  const dsh = new Dsh(host, { ...allFive(), plugins: [] })
  t.after(() => dsh.close())
  return dsh
}

/** Adds all five with one command, and starts DSH. `sourceOf` gives what follows `dsh plugin add`. */
export async function addAllFive(dsh, sourceOf, version = release().version) {
  await dsh.stop()
  await dsh.install()
  const printed = await dsh.home.plugin(dsh.host, ['add', ...ALL_PLUGINS.map(sourceOf)])
  assert.doesNotMatch(printed, /approve|ignored build/i)
  for (const name of ALL_PLUGINS) assert.equal(installedVersion(dsh, name), version, name)
  dsh.configure({ plugins: ALL_PLUGINS })
  await dsh.start()
}

export function installedVersion(dsh, name) {
  return JSON.parse(readFileSync(join(dsh.home.profile(), 'node_modules', packageOf(name), 'package.json'))).version
}

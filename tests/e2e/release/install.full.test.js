// A release, tried as someone with no Rust and no checkout would.

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { after, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { ALL_PLUGINS, closeBrowser, Dsh, hosts, releaseFolder, tarballOf } from '../../rig/index.ts'
import { shown } from '../task.js'
import { allFive, everythingGoesOn, MAIN_JOBS, uninstall, useEverything } from '../together/everything.js'

const hasRust = (folder) => ['cargo', 'rustc', 'cargo.exe'].some((name) => existsSync(join(folder, name)))
process.env.PATH = process.env.PATH.split(delimiter)
  .filter((folder) => !hasRust(folder))
  .join(delimiter)

/** Each gives what follows `dsh plugin add`, given a download of the release. */
const WAYS = {
  'a tarball': (download, name) => join(download, tarballOf(name).slice(releaseFolder().length)),
  'a git URL': (download, name) => `git+${pathToFileURL(join(download, 'bundles'))}#bundles&path:${name}`,
  'a folder': (download, name) => `file:${join(download, 'bundles', name)}`,
  'a link': (download, name) => `link:${join(download, 'bundles', name)}`,
}

function download(dsh) {
  const folder = join(dsh.home.user, 'downloads')
  cpSync(releaseFolder(), folder, { recursive: true })
  return folder
}

async function addAllFive(dsh, sourceOf) {
  await dsh.install()
  const printed = await dsh.home.plugin(dsh.host, ['add', ...ALL_PLUGINS.map(sourceOf)])
  assert.doesNotMatch(printed, /approve|ignored build/i)
  dsh.configure({ plugins: ALL_PLUGINS })
  await dsh.start()
}

function packNextRelease(folder, name) {
  const path = join(folder, 'bundles', name, 'package.json')
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path)), version: '99.0.0' }))
  execFileSync('tar', ['-czf', `../${name}-next.tgz`, name], { cwd: join(folder, 'bundles') })
  return join(folder, `${name}-next.tgz`)
}

after(closeBrowser)

for (const host of hosts) {
  function newHost(t) {
    const dsh = new Dsh(host, { ...allFive(), plugins: [] })
    t.after(() => dsh.close())
    return dsh
  }

  for (const [way, sourceOf] of Object.entries(WAYS)) {
    test(`from ${way}, each does its main job, on DSH ${host.version}`, async (t) => {
      const dsh = newHost(t)
      const folder = download(dsh)
      await addAllFive(dsh, (name) => sourceOf(folder, name))
      for (const mainJob of Object.values(MAIN_JOBS)) await mainJob(dsh)
    })
  }

  test(`updating keeps the data, and removing leaves DSH as it was, on DSH ${host.version}`, async (t) => {
    const dsh = newHost(t)
    const modules = join(dsh.home.profile(), 'node_modules')
    async function describeHost() {
      const session = await dsh.newSession()
      await session.ask('Hello')
      const { dependencies = {}, dsh: profile } = JSON.parse(readFileSync(join(dsh.home.profile(), 'package.json')))
      return { dependencies, profile, requests: shown(session) }
    }
    await dsh.start()
    const before = await describeHost()
    await dsh.stop()
    await addAllFive(dsh, tarballOf)
    const left = await useEverything(dsh)

    await dsh.stop()
    const folder = download(dsh)
    await addAllFive(dsh, (name) => packNextRelease(folder, name))
    for (const name of ALL_PLUGINS) {
      assert.equal(JSON.parse(readFileSync(join(modules, `dsh-bridle-${name}`, 'package.json'))).version, '99.0.0')
    }
    await everythingGoesOn(dsh, left)

    await uninstall(dsh)
    assert.deepEqual(await describeHost(), before)
    assert.doesNotMatch(readdirSync(modules).join(), /bridle/)
  })
}

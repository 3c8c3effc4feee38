// A release, installed by name from a real registry.

import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, test } from 'node:test'
import { Home } from '../../rig/home.ts'
import { ALL_PLUGINS, closeBrowser, hosts, release, setup, tarballOf } from '../../rig/index.ts'
import { Registry } from '../../rig/registry.ts'
import { shown } from '../task.js'
import {
  everySessionTakesAPrompt,
  everythingGoesOn,
  MAIN_JOBS,
  uninstall,
  useEverything,
} from '../together/everything.js'
import {
  addAllFive,
  installedVersion,
  LOG_TARBALL,
  logTarballFor,
  PLATFORMS,
  PREVIOUS_VERSION,
  packageOf,
  plainDsh,
  previousTarballOf,
} from './user.js'

const { version } = release()
const LAST_WEEK = new Date(Date.now() - 7 * 86_400_000)

/** `registry` has this release alone, just published. `mirror` has both releases of snippets. */
const [registry, mirror] = [new Registry(), new Registry()]

before(async () => {
  await Promise.all([registry.start(), mirror.start()])
  const tarballs = [...ALL_PLUGINS.map(tarballOf), ...PLATFORMS.map(logTarballFor), LOG_TARBALL]
  for (const tarball of tarballs) await registry.publish(tarball)
  for (const tarball of [previousTarballOf('snippets'), tarballOf('snippets')]) await mirror.publish(tarball)
  mirror.setPublished(packageOf('snippets'), PREVIOUS_VERSION, LAST_WEEK)
})

after(() => Promise.all([closeBrowser(), registry.close(), mirror.close()]))

/** What a plugin could leave behind: an entry in the profile, or a change in what the model is sent. */
async function describeHost(dsh) {
  const session = await dsh.newSession()
  await session.ask('Hello')
  const { dependencies = {}, dsh: profile } = JSON.parse(readFileSync(join(dsh.home.profile(), 'package.json')))
  return { dependencies, profile, requests: shown(session) }
}

for (const host of hosts) {
  function dshWithRegistry(t) {
    const dsh = plainDsh(t, host)
    dsh.home.useRegistry(registry.url)
    return dsh
  }

  test(`all five install by name and do their jobs, and removing leaves DSH as it was, on DSH ${host.version}`, async (t) => {
    const dsh = dshWithRegistry(t)
    await dsh.start()
    const before = await describeHost(dsh)
    await addAllFive(dsh, packageOf)
    for (const mainJob of Object.values(MAIN_JOBS)) await mainJob(dsh)

    await uninstall(dsh)
    assert.deepEqual(await describeHost(dsh), before)
    assert.doesNotMatch(readdirSync(join(dsh.home.profile(), 'node_modules')).join(), /bridle/)
  })

  // The previous release was not made for later hosts.
  if (host.isLater) continue

  test(`after an update by name, what the previous release left goes on, on DSH ${host.version}`, async (t) => {
    const dsh = dshWithRegistry(t)
    await addAllFive(dsh, previousTarballOf, PREVIOUS_VERSION)
    const left = await useEverything(dsh)
    await addAllFive(dsh, (name) => `${packageOf(name)}@latest`)
    await everythingGoesOn(dsh, left)

    await uninstall(dsh)
    await everySessionTakesAPrompt(dsh)
  })

  test(`a mirror is chosen by a flag, and a release of today needs its number, on DSH ${host.version}`, async (t) => {
    const name = packageOf('snippets')
    const versionAfter = async (dsh, ...args) => {
      await dsh.home.plugin(host, [...args, `--registry=${mirror.url}`])
      return installedVersion(dsh, 'snippets')
    }
    const today = dshWithRegistry(t)
    mirror.setPublished(name, version, new Date())
    assert.equal(await versionAfter(today, 'add', `${name}@latest`), PREVIOUS_VERSION)
    assert.equal(await versionAfter(today, 'add', `${name}@${version}`), version)

    const later = dshWithRegistry(t)
    mirror.setPublished(name, version, LAST_WEEK)
    assert.equal(await versionAfter(later, 'add', `${name}@^${PREVIOUS_VERSION}`), PREVIOUS_VERSION)
    assert.equal(
      await versionAfter(later, 'update', name),
      PREVIOUS_VERSION,
      'a caret range stays in its minor version',
    )
    assert.equal(await versionAfter(later, 'add', `${name}@latest`), version)
  })
}

for (const [program, ...words] of [
  ['npx', '--yes'],
  ['pnpm', 'dlx'],
]) {
  test(`${program} runs dsh-log by the package's name, with no install script`, (t) => {
    const home = new Home()
    t.after(() => home.remove())
    home.useRegistry(registry.url)
    execFileSync(setup.writeSessions, [home.path, '/project', '4', '2'])
    const env = { ...home.env(), npm_config_ignore_scripts: 'true', pnpm_config_ignore_scripts: 'true' }
    const run = (...args) =>
      spawnSync(program, [...words, 'dsh-bridle-log', ...args], { env, cwd: home.workspace, encoding: 'utf8' })

    const checked = run('check')
    assert.equal(checked.status, 0, checked.stderr)
    assert.match(checked.stdout, /2 logs: 2 sound/)
    assert.equal(run('--version').stdout, `dsh-log ${version}\n`)
    assert.equal(run('--no-such-flag').status, 2)
  })
}

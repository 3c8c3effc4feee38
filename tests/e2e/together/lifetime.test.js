import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  ALL_PLUGINS,
  closeBrowser,
  Dsh,
  everyHost,
  hosts,
  isOld,
  onEachHost,
  openPage,
  tarballOf,
} from '../../rig/index.ts'
import { faultsIn } from '../session-log/dsh-log.js'
import {
  allFive,
  everySessionTakesAPrompt,
  everythingGoesOn,
  MAIN_JOBS,
  uninstall,
  useEverything,
} from './everything.js'

onEachHost('all five', { ...allFive(), hosts: everyHost }, (dsh) => {
  for (const [name, mainJob] of Object.entries(MAIN_JOBS)) {
    test(`${name} does its main job`, () => mainJob(dsh))
  }

  test('after every feature, a restart and uninstalling, every session opens and takes a prompt', async () => {
    await useEverything(dsh)
    await dsh.restart()
    await uninstall(dsh)
    assert.deepEqual(faultsIn(dsh), [])
    assert.equal((await dsh.get('/api/steer/sessions')).status, 404)
    await everySessionTakesAPrompt(dsh)
  })
})

test('pauses, versions and held work outlive the move from 0.1 to 0.2', { skip: everyHost.length < 2 }, async (t) => {
  const dsh = new Dsh(everyHost.find(isOld), allFive())
  t.after(() => dsh.close())
  await dsh.start()
  const left = await useEverything(dsh)
  await dsh.moveTo(hosts.find((host) => !isOld(host)))
  await everythingGoesOn(dsh, left)
})

for (const host of hosts) {
  test(`each installs with one command and no approval, and the page has no error, on DSH ${host.version}`, async (t) => {
    const dsh = new Dsh(host)
    t.after(() => dsh.close())
    for (const name of ALL_PLUGINS.toReversed()) {
      assert.doesNotMatch(await dsh.home.plugin(host, ['add', tarballOf(name)]), /approve|ignored build/i)
    }
    await dsh.install()
    dsh.configure({ plugins: ALL_PLUGINS })
    await dsh.start()
    const page = await openPage(dsh)
    t.after(closeBrowser)
    for (const control of ['.bridle-steer-launcher', '.bridle-window-chip', '.bridle-pause-button']) {
      await page.locator(control).waitFor()
    }
    assert.deepEqual(page.errors, [])
    assert.doesNotMatch(dsh.process.output, /dsh-bridle/)
  })
}

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { ALL_PLUGINS, closeBrowser, Dsh, hosts, isOld, onEachHost, openPage, tarballOf } from '../../rig/index.ts'
import { mainJob as editResend } from '../edit-resend/main-job.js'
import { outlineOf, spoken, switchTo } from '../edit-resend/versions.js'
import { mainJob as pause } from '../pause/main-job.js'
import { reaches, waitingIn } from '../pause/pause.js'
import { faultsIn } from '../session-log/dsh-log.js'
import { mainJob as snippets } from '../snippets/main-job.js'
import { mainJob as steer } from '../steer/main-job.js'
import { finishes, succeed, TASK, TOOL_STEPS } from '../task.js'
import { mainJob as workWindow } from '../work-window/main-job.js'
import { endWindow, isHeld, WAKE_NOTICE } from '../work-window/window.js'
import { allFive, everySessionTakesAPrompt, uninstall, useEverything } from './everything.js'

onEachHost('all five', allFive(), (dsh) => {
  for (const [name, mainJob] of Object.entries({ steer, snippets, editResend, workWindow, pause })) {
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

test('pauses, versions and held work outlive the move from 0.1 to 0.2', { skip: hosts.length < 2 }, async (t) => {
  const dsh = new Dsh(hosts.find(isOld), allFive())
  t.after(() => dsh.close())
  await dsh.start()
  const { edited, paused, held } = await useEverything(dsh)
  await dsh.moveTo(hosts.find((host) => !isOld(host)))

  await isHeld(held, 1)
  await endWindow(dsh)
  await finishes(held, 2)
  assert.deepEqual(held.requests[1].said, ['Before', WAKE_NOTICE, 'Held'])

  await reaches(paused, 'paused')
  assert.deepEqual(await waitingIn(paused), ['Sent while paused'])
  await succeed(paused, '/resume')
  await finishes(paused, TOOL_STEPS + 2)
  assert.deepEqual(paused.requests.at(-1).said, [TASK, 'Sent while paused'])

  assert.equal((await outlineOf(edited)).versions.length, 3)
  assert.deepEqual(spoken(await (await switchTo(edited, 2)).ask('D')), ['A', 'Re: A', 'B', 'An edited reply', 'D'])
  await everySessionTakesAPrompt(dsh)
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

// People update plugins one at a time, so bundles of different releases meet in one DSH.

import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { closeBrowser, Dsh, hosts, openPage } from '../../rig/index.ts'
import { allFive, everythingGoesOn, useEverything } from './everything.js'

function stateRelease(dsh, name, version) {
  const path = join(dsh.home.profile(), 'node_modules', `dsh-bridle-${name}`, 'package.json')
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path)), version }))
}

after(closeBrowser)

for (const host of hosts) {
  test(`a newer plugin keeps what the others hold, and says which to update, on DSH ${host.version}`, async (t) => {
    const dsh = new Dsh(host, allFive())
    t.after(() => dsh.close())
    await dsh.start()
    const left = await useEverything(dsh)
    await dsh.stop()
    for (const name of ['snippets', 'steer']) stateRelease(dsh, name, '0.10.0')
    await dsh.start()

    const advice = 'Update dsh-bridle-edit-resend, dsh-bridle-pause, dsh-bridle-work-window to 0.10.0.'
    await dsh.process.printed(advice)
    const page = await openPage(dsh)
    await page.getByRole('alert').getByText(advice).waitFor()
    await page.snap('outdated')
    assert.equal(await page.locator('.bridle-off-notice').count(), 1)
    await page.close()
    await everythingGoesOn(dsh, left)
  })
}

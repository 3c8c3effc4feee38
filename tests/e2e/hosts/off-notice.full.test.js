// What a person is told when a host or a platform can't serve a plugin.

import assert from 'node:assert/strict'
import { globSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { ALL_PLUGINS, isOld, onEachHost, openPage, realHosts, until } from '../../rig/index.ts'
import { conversation } from '../edit-resend/versions.js'
import { inspector } from '../together/inspect-page.js'
import { restartWith } from './broken-seam.js'

const NOTICE = '.bridle-off-notice'

onEachHost('a feature that is off', { plugins: ALL_PLUGINS, hosts: realHosts.filter((it) => !isOld(it)) }, (dsh) => {
  const says = (pattern) => until(`DSH to print ${pattern}`, () => pattern.test(dsh.process.output))

  test('a login that we do not know closes the route, even to the owner, and so does a guest', async () => {
    const session = await conversation(dsh, ['Private'])
    const read = () => dsh.get(`/edit-resend?sessionId=${session.id}`)
    assert.equal((await read()).status, 200)

    dsh.configure({ probe: true })
    await dsh.restart()
    await dsh.evaluate((ctx) => {
      ctx.get('connection').admit = () => ({ peer: { principal: { kind: 'guest' } } })
    })
    assert.equal((await read()).status, 403)

    await restartWith(dsh, { seam: 'login', how: 'absent' })
    assert.equal((await read()).body.code, 'login-unknown')
  })

  test('the page says why, snippets too, and offers a report with no private text', async () => {
    await restartWith(dsh, { seam: 'tools', how: 'threw' })
    const session = await conversation(dsh, ['A private prompt'])
    const page = await openPage(dsh, { session, permissions: ['clipboard-read', 'clipboard-write'] })
    await page.getByText('dsh-bridle-snippets has turned off the snippet tools:').waitFor()
    await page.getByRole('button', { name: 'Copy report' }).click()
    await page.getByRole('button', { name: 'Copied' }).waitFor()
    assert.deepEqual((await page.evaluate(() => navigator.clipboard.readText())).split(/\r?\n/).slice(1), [
      `DSH ${dsh.host.version}`,
      `Node ${process.versions.node}, ${process.platform}-${process.arch}`,
      'tools: threw',
    ])
    await page.getByRole('button', { name: 'Dismiss' }).click()
    await page.locator(NOTICE).waitFor({ state: 'detached' })
  })

  test('several notices can all be read and reached, in Chinese too', async () => {
    await restartWith(dsh, { seam: 'root context', how: 'threw' })
    const page = await openPage(dsh, { locale: 'zh-CN' })
    await page.getByText('dsh-bridle-pause 已停用：').waitFor()
    await page.getByText('dsh-bridle-edit-resend 已停用“编辑”').waitFor()
    const { look, faults } = inspector(page, 'zh-CN')
    await look('seams-off', NOTICE, NOTICE)
    assert.deepEqual([...faults], [])
  })

  test('a platform with musl is named', { skip: process.platform !== 'linux' }, async () => {
    await dsh.stop()
    for (const addon of globSync(join(dsh.home.profile(), 'node_modules', 'dsh-bridle-*', 'native', '*.node'))) {
      writeFileSync(addon, 'Not for this C library')
    }
    // The host's own addons need the truth, so only our plugins are told that there is no glibc.
    const hideGlibc = `const real = process.report.getReport.bind(process.report)
      process.report.getReport = () => new Error().stack.includes('dsh-bridle-') ? { header: {} } : real()`
    dsh.configure({ env: {}, preload: [`data:text/javascript,${encodeURIComponent(hideGlibc)}`] })
    await dsh.start()
    for (const name of ALL_PLUGINS) await says(new RegExp(`${name} is off: linux-\\w+ with musl is not a supported`))
  })
})

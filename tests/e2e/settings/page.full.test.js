import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { isMid, onEachHost, openPage, until } from '../../rig/index.ts'
import { inspector } from '../together/inspect-page.js'
import { statusOf } from '../work-window/window.js'

const config = { 'work-window': { pauseWindows: null } }

onEachHost('settings in the page', { plugins: ['work-window', 'snippets', 'steer'], config }, (dsh) => {
  const canSave = !dsh.isOld && !isMid(dsh.host)
  const patchFile = () => join(dsh.home.profile(), 'cordis.patch.yml')

  async function openForm(page, name, title) {
    await page
      .getByRole('button', { name: canSave ? /^(Plugins|插件)$/ : /^(Settings|设置)$/ })
      .first()
      .click()
    await page.getByText(title).last().click()
    return page.locator(`.bridle-settings[data-plugin="${name}"]`)
  }

  /** Where the host cannot, this does as the form says. */
  async function save(form) {
    if (canSave) {
      await form.getByRole('button', { name: /^(Save|保存)$/ }).dblclick()
      return form
        .getByRole('status')
        .getByText(/Saved|已保存/)
        .waitFor()
    }
    assert.equal(await form.locator('code').textContent(), patchFile())
    const rows = JSON.parse(readFileSync(patchFile(), 'utf8')).map((row) => `- ${JSON.stringify(row)}\n`)
    const yaml = rows.join('') + (await form.getByLabel('YAML').inputValue())
    const before = (await statusOf(dsh)).timeZone
    // A host's watcher misses a write that comes right after another.
    const again = setInterval(() => writeFileSync(patchFile(), yaml), 3000)
    writeFileSync(patchFile(), yaml)
    await until('a new zone', async () => (await statusOf(dsh)).timeZone !== before).finally(() => clearInterval(again))
  }

  test('a person in Berlin pauses every night, with no Chinese holidays', async () => {
    const page = await openPage(dsh, { timezoneId: 'Europe/Berlin' })
    const form = await openForm(page, 'work-window', /^(Bridle: )?Work window$/)
    await form.getByRole('button', { name: 'Use Europe/Berlin' }).click()
    await form.getByRole('button', { name: 'Remove: 14:00-18:00' }).click()
    await form.getByLabel('From').fill('12:00')
    await form.getByRole('alert').getByText('its ends are equal').waitFor()
    assert.equal(await form.locator('.bridle-primary:enabled, .bridle-yaml').count(), 0)
    await form.getByLabel('From').fill('22:00')
    await form.getByLabel('Until').fill('07:00')
    for (const day of ['Sat', 'Sun']) await form.getByLabel(day).check()
    await form.getByLabel('Holidays', { exact: true }).selectOption('No holidays')
    const nights = form.locator('.bridle-window-week').getByText('00:00–07:00, 22:00–24:00')
    await until('seven nights in the preview', async () => (await nights.count()) === 7)
    await page.snap('settings-berlin')
    await save(form)

    await until('Berlin time', async () => (await statusOf(dsh)).timeZone === 'Europe/Berlin')
    assert.match(readFileSync(patchFile(), 'utf8'), /Europe\/Berlin/)
    const stateAt = async (time) => (await statusOf(dsh, `at=${time}`)).state
    // A Saturday in the Spring Festival.
    assert.equal(await stateAt('2027-02-06T21:00:00Z'), 'paused')
    assert.equal(await stateAt('2027-02-06T06:00:00Z'), 'working')
  })

  test('a mistake shows in Chinese in the chip and a notice, which leads to the form that mends it', async () => {
    const page = await openPage(dsh, { session: await dsh.newSession(), locale: 'zh-CN' })
    const notice = page.locator('.bridle-off-notice', { hasText: 'work-window 的配置有误' })
    await dsh.reconfigure({ config: { 'work-window': { timeZone: 'Europe/Berln' } } }, () => notice.count())
    await notice.getByText('最接近的是 Europe/Berlin').waitFor()
    await page.locator('.bridle-window-chip', { hasText: '配置有误' }).waitFor()
    await page.snap('settings-mistake')

    await notice.getByRole('button', { name: '设置' }).click()
    const form = page.locator('dialog .bridle-settings')
    await form.getByLabel('时区', { exact: true }).selectOption('Asia/Tokyo')
    await form.getByText('未来一周的暂停时段（Asia/Tokyo）').waitFor()
    const { look, faults } = inspector(page, 'zh-CN', { narrow: 360, wide: 1280 })
    await look('settings', 'dialog .bridle-field', '.bridle-settings-dialog')
    await save(form)
    await notice.waitFor({ state: 'detached' })
    assert.equal((await statusOf(dsh)).timeZone, 'Asia/Tokyo')
    assert.deepEqual([...faults], [])
  })

  test('a form refuses a bad value, and a second tab sees what is saved', { skip: !canSave }, async () => {
    const [first, second] = [await openPage(dsh), await openPage(dsh)]
    const [form, other] = await Promise.all([first, second].map((page) => openForm(page, 'snippets', /Snippets$/)))
    await form.getByLabel('Search results', { exact: true }).fill('many')
    await form.getByRole('alert').getByText('expected a whole number').waitFor()
    const refused = await dsh.post('/api/bridle-snippets/settings', { changes: { defaultLimit: 'many' } })
    assert.deepEqual([refused.status, refused.body.code], [400, 'bad-config'])
    await form.getByLabel('Search results', { exact: true }).fill('７')
    await save(form)
    await until(
      'the other tab',
      async () => (await other.getByLabel('Search results', { exact: true }).inputValue()) === '7',
    )
    assert.match(readFileSync(patchFile(), 'utf8'), /defaultLimit"?: 7/)
    assert.deepEqual([...first.errors, ...second.errors], [])
  })

  test('a form shows its plugin’s health, and a program can’t be typed in it', async () => {
    const form = await openForm(await openPage(dsh), 'steer', canSave ? /^Bridle: Steer$/ : /^Steer$/)
    assert.equal(await form.getByLabel('Program that notifies').isEditable(), false)
    await form.getByText('Features', { exact: true }).click()
    await form.getByText('the list of sessions On').waitFor()
  })
})

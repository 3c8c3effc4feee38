import assert from 'node:assert/strict'
import { test } from 'node:test'
import { gate, onEachHost, openPage, until } from '../../rig/index.ts'
import { confirmCandidate } from '../ime.js'
import { todo } from '../task.js'
import { IMAGE, WITH_VISION } from './image.js'
import { mainJob, rowOf } from './main-job.js'
import { conversation } from './versions.js'

onEachHost('edit and resend in the page', { plugins: ['edit-resend'], probe: true, patch: WITH_VISION }, (dsh) => {
  test('a message is edited and its reply rerolled, in one sidebar row', () => mainJob(dsh))

  test('the editor keeps its draft, shows failures and attachments, and ignores an IME', async () => {
    const session = await dsh.newSession()
    session.script(({ results }) => results.length === 0 && { calls: [todo(1)] })
    await session.ask([IMAGE, { type: 'text', text: 'Look' }])
    const page = await openPage(dsh, { session })
    const box = page.getByLabel('Edited text')
    await rowOf(page, 'Look').hover()
    await rowOf(page, 'Look').getByRole('button', { name: 'Edit' }).click()
    await page.getByText('The dropped turns ran tools.').waitFor()
    await page.getByRole('button', { name: 'Remove dot.png' }).waitFor()
    await box.fill('草稿')
    await confirmCandidate(box, { ctrlKey: true })

    await page.reload()
    await until('the draft', async () => (await box.inputValue()) === '草稿')
    await box.press('Escape')
    await box.waitFor({ state: 'detached' })
    await rowOf(page, 'Look').hover()
    await rowOf(page, 'Look').getByRole('button', { name: 'Edit' }).click()

    await page.route('**/api/edit-resend/move', (route) => route.abort(), { times: 1 })
    await box.press('Control+Enter')
    await page.getByRole('alert').getByText('DSH is not answering.').waitFor()
    await page.snap('edit-failure')
    assert.equal(await box.inputValue(), '草稿')
    await box.press('Meta+Enter')
    await page.getByRole('group', { name: 'Version 2 of 2' }).waitFor()
    const picture = rowOf(page, '草稿').locator('img')
    await until('the picture', () => picture.evaluate((image) => image.naturalWidth === 1))

    await page.getByRole('button', { name: 'Previous version' }).click()
    await rowOf(page, 'Look').getByRole('group', { name: 'Version 1 of 2' }).waitFor()
  })

  test('the tab edits a reply and shows the tree, and the header stops a reply', async () => {
    const session = await conversation(dsh, ['你好', '再见'])
    const page = await openPage(dsh, { session, locale: 'zh-CN', colorScheme: 'dark' })
    const tab = page.locator('.bridle-edit-tab')
    const openTab = () => page.getByRole('tab', { name: '编辑并重发' }).click()
    await openTab()
    await tab
      .getByRole('button', { name: /^编辑: 回/ })
      .last()
      .click()
    await tab.locator('textarea').fill('改过的回复')
    await page.keyboard.press('Control+Enter')
    await page.locator('[data-chat-flow-key]').getByText('改过的回复').waitFor()
    await openTab()
    await tab.locator('ins', { hasText: '改过的回复' }).waitFor()
    await page.snap('edit-tab')

    const before = dsh.model.requests.length
    dsh.model.script(({ said }) => said[0] === '你好' && { text: '正在', finishAfter: gate().opened })
    await tab.getByRole('button', { name: '重试' }).first().click()
    await page.locator('.bridle-edit-header').getByRole('button', { name: '停止' }).click()
    await until('the reply to stop', () => dsh.model.requests[before].aborted)
    assert.deepEqual(dsh.model.requests[before].said, ['你好'])
    assert.deepEqual(page.errors, [])
  })
})

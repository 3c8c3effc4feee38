import assert from 'node:assert/strict'
import { test } from 'node:test'
import { gate, onEachHost, openPage, until } from '../../rig/index.ts'
import { confirmCandidate } from '../ime.js'
import { finishes, todo } from '../task.js'
import { inspector } from '../together/inspect-page.js'
import { IMAGE, WITH_VISION } from './image.js'
import { mainJob, rowOf } from './main-job.js'
import { conversation, edit, reroll } from './versions.js'

function pastePicture(box, base64) {
  const clipboardData = new DataTransfer()
  const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))
  clipboardData.items.add(new File([bytes], 'dot.png', { type: 'image/png' }))
  box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }))
}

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

  test('every tab follows with its draft and its picture, even if the reply is lost', async () => {
    const session = await conversation(dsh, ['A'])
    const [page, other] = [await openPage(dsh, { session }), await openPage(dsh, { session })]
    const composer = (tab) => tab.locator('[data-composer-card]')
    const draftOf = (tab) =>
      composer(tab)
        .locator('textarea, [contenteditable="true"]')
        .evaluate((it) => it.value ?? it.textContent)
    for (const [tab, draft] of [
      [page, '草稿'],
      [other, 'Second tab'],
    ]) {
      await tab.write(draft)
      await composer(tab).locator('textarea, [contenteditable="true"]').evaluate(pastePicture, IMAGE.data)
      await composer(tab).locator('img').waitFor()
    }
    async function keepsDrafts(position) {
      for (const [tab, draft] of [
        [page, '草稿'],
        [other, 'Second tab'],
      ]) {
        await tab.getByRole('group', { name: position }).waitFor()
        await until(`${draft} in ${position}`, async () => (await draftOf(tab)) === draft)
        await until('the picture', () =>
          composer(tab)
            .locator('img')
            .evaluate((image) => image.naturalWidth === 1),
        )
      }
    }

    const loseReply = (route) => route.fetch().then(() => route.abort())
    await page.route('**/api/edit-resend/move', loseReply, { times: 1 })
    await page.getByRole('button', { name: 'Regenerate' }).click()
    await keepsDrafts('Version 2 of 2')
    await page.snap('edit-followed')
    assert.equal(await page.getByRole('alert').count(), 0)
    // An edit from elsewhere archives the session under both tabs.
    await reroll(session)
    await keepsDrafts('Version 3 of 3')
  })

  test('paging keeps the place and the focus, never shows the start page, and the pager always shows', async () => {
    const prompts = Array.from({ length: 12 }, (_, at) => `Prompt ${at}.`)
    const session = await edit(await conversation(dsh, prompts), 'Prompt 4.', 'Other', { cascade: 'preserve' })
    await finishes(session, 8)
    const page = await openPage(dsh, { session })
    const previous = page.getByRole('button', { name: 'Previous version' })
    await previous.hover()
    await previous.evaluate((it) => it.scrollIntoView({ block: 'center', behavior: 'instant' }))
    await page.mouse.move(640, 5)
    assert.equal(await previous.evaluate((it) => getComputedStyle(it.closest('[class*="_actions"]')).opacity), '1')
    const { y } = await previous.boundingBox()
    await page.evaluate(() => {
      const look = () => {
        window.sawStartPage ||= document.querySelector('[data-phase="hero"]') !== null
      }
      new MutationObserver(look).observe(document.body, { childList: true, subtree: true, attributes: true })
    })
    await previous.press('Enter')
    await page.getByRole('group', { name: 'Version 1 of 2' }).waitFor()
    await until('the place', async () => Math.abs((await previous.boundingBox()).y - y) < 4)
    await until('the focus', () => previous.evaluate((it) => it === document.activeElement))
    await page.snap('edit-paged')
    assert.deepEqual([await page.evaluate(() => window.sawStartPage), page.errors], [false, []])
  })

  test('Regenerate comes with the first reply, says what it repeats, and all is in reach at 360 px', async () => {
    const [session, slow] = [await dsh.newSession(), gate()]
    session.script(({ results }) => results.length === 0 && slow.opened.then(() => ({ calls: [todo(1)] })))
    await session.prompt('Work')
    const page = await openPage(dsh, { session })
    const regenerate = page.getByRole('button', { name: 'Regenerate' })
    await page.locator('.bridle-edit-header').getByRole('button', { name: 'Stop' }).waitFor()
    assert.equal(await regenerate.count(), 0)
    slow.open()
    await finishes(session, 2)
    await regenerate.dblclick()
    await page.getByText('which the model may run again').waitFor()
    assert.equal(dsh.model.requests.at(-1).sessionId, session.id)
    await page.getByRole('button', { name: 'Go ahead' }).click()
    await page.getByRole('group', { name: 'Version 2 of 2' }).waitFor()

    const { look, faults } = inspector(page, 'en-US', { narrow: 360 })
    await look('edit-narrow', '.bridle-edit-pager')
    await page.getByRole('tab', { name: 'Edit & resend' }).click()
    await page
      .locator('.bridle-edit-tab')
      .getByRole('button', { name: /^Edit: / })
      .last()
      .click()
    await look('edit-narrow-tab', '.bridle-edit-editor')
    assert.deepEqual([...faults], [])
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

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { onEachHost, openPage, until } from '../../rig/index.ts'
import { filesOf, notices, playWork, putFiles, setFiles, working } from './files.js'
import { rowOf } from './main-job.js'

onEachHost('files in the page', { plugins: ['edit-resend'] }, (dsh) => {
  test('an edit restores what is ticked, paging shows a strip, and a prompt then asks first', async () => {
    const start = { 'a.txt': 'one\ntwo\n', 'mine.txt': 'old' }
    setFiles(dsh, start)
    playWork(dsh, {
      Work: [`printf 'one\\n<b>2</b>\\n3\\n' > a.txt; echo new > mine.txt; touch spare`],
      Better: ['echo 2 > second.txt'],
    })
    const session = await working(dsh, ['Work'])
    putFiles(dsh, { 'mine.txt': 'by hand' })
    const page = await openPage(dsh, { session })
    const button = (name) => page.getByRole('button', { name, exact: true })
    await rowOf(page, 'Work').hover()
    await rowOf(page, 'Work').getByRole('button', { name: 'Edit' }).click()
    await page.getByLabel('Edited text').fill('Better')
    await button('Restore 2 files and send').waitFor()
    await page.getByRole('listitem').filter({ hasText: 'a.txt' }).getByText('+2 −1').waitFor()
    await button('a.txt').click()
    await page.getByText('+<b>2</b>').waitFor()
    await page.getByText('Changed since').waitFor()
    await page.snap('files-editor')
    await page.getByLabel('Restore mine.txt').check()
    await page.getByLabel('Restore spare').uncheck()
    await button('Restore 2 files and send').dblclick()
    await page.getByText('Re: Better').waitFor()
    const second = { ...start, spare: '', 'second.txt': '2\n' }
    assert.deepEqual(filesOf(dsh), second)

    await button('Previous version').click()
    await page.getByText('The workspace has another version’s files.').waitFor()
    await page.snap('files-strip')
    await page.write('Go on')
    await page.keyboard.press('Enter')
    await page.getByRole('alert').getByText('before sending?').waitFor()
    await button('Send, keep files').waitFor()
    await page.snap('files-before-sending')
    assert.deepEqual([filesOf(dsh), dsh.model.requests.at(-1).said.at(-1)], [second, 'Better'])
    await button('Restore 3 files and send').click()
    await page.getByText('Re: Go on').waitFor()
    assert.deepEqual(filesOf(dsh), { 'a.txt': 'one\n<b>2</b>\n3\n', 'mine.txt': 'new\n', spare: '' })
    assert.deepEqual(notices(dsh.model.requests.at(-1)), [])

    await page.getByText('Restored 3 files.').waitFor()
    await button('Undo').click()
    await button('Undo for 3 files').click()
    await until('the undo', () => 'second.txt' in filesOf(dsh))
    await page.getByText('The workspace has another version’s files.').waitFor()
    await page.write('As they are')
    await page.getByRole('button', { name: 'Send message' }).click()
    await button('Send, keep files').click()
    await page.getByText('Re: As they are').waitFor()
    assert.deepEqual([filesOf(dsh), notices(dsh.model.requests.at(-1)).length, page.errors], [second, 1, []])
  })

  test('in Chinese, Regenerate lists the files, and the tab rewinds a step', async () => {
    setFiles(dsh, {})
    playWork(dsh, { 三步: ['echo 1 > 一', 'echo 2 > 二', 'echo 3 > 三'] })
    const session = await working(dsh, ['三步'])
    const page = await openPage(dsh, { session, locale: 'zh-CN' })
    const button = (name) => page.getByRole('button', { name, exact: true })
    await button('重新生成').click()
    await button('还原 3 个文件并发送').waitFor()
    await page.snap('files-regenerate')
    await button('取消').click()

    await page.getByRole('tab', { name: '编辑并重发' }).click()
    await page.getByText('改动的文件').click()
    await button('三').waitFor()
    await page.getByText('4 个步骤').click()
    await page.getByRole('group', { name: '第 2 步' }).getByRole('button', { name: '回退' }).click()
    await button('仅文件').waitFor()
    await page.snap('files-rewind')
    await button('对话和 2 个文件').click()
    await page.getByText('已还原 2 个文件。').first().waitFor()
    await page.snap('files-rewound')
    assert.deepEqual([filesOf(dsh), page.errors], [{ 一: '1\n' }, []])
  })
})

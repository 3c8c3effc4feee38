import assert from 'node:assert/strict'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { test } from 'node:test'
import { onEachHost } from '../../rig/index.ts'
import { confirmCandidate } from '../ime.js'
import { inspector } from '../together/inspect-page.js'
import { fileOf, openBox, SNIPPETS, writeSnippets } from './page.js'

onEachHost('snippets in the page, off the main path', { plugins: ['snippets'] }, (dsh) => {
  test('the first snippet is saved in one tab and picked in another, and a delete is undone', async () => {
    rmSync(fileOf(dsh), { force: true })
    const first = await openBox(dsh)
    await first.page.send('/snip ')
    await first.answer.getByText('There are no snippets yet.').waitFor()
    await first.page.send('/snip save hello Hello there')
    await first.answer.getByText('Saved hello.').waitFor()

    const second = await openBox(dsh)
    await second.offer('/hel', 'hello')
    await second.row('hello').dblclick()
    await second.holds('Hello there')

    await first.page.send('/snip delete hello')
    await first.answer.getByText('Deleted hello.').waitFor()
    assert.equal(await second.answer.count(), 0)
    await second.page.send('/snip undo')
    await second.answer.getByText('Restored hello.').waitFor()
    assert.equal(JSON.parse(readFileSync(fileOf(dsh), 'utf8')).text, 'Hello there')
  })

  test('the form outlasts a double click, an input method and a lost request, and Escape keeps the box', async () => {
    writeSnippets(dsh, SNIPPETS)
    const { page, box, row, holds, answered, offer, form } = await openBox(dsh)
    await offer('Before /revi', 'review')
    await box.press('Enter')
    await form.waitFor()
    await page.keyboard.press('Escape')
    await form.waitFor({ state: 'detached' })
    await page.keyboard.type('e')
    await holds('Before /revie')
    await answered()
    await row('review').click()
    await form.getByRole('button', { name: 'Cancel' }).click()
    await page.keyboard.type('w')
    await holds('Before /review')

    await offer('/revi', 'review')
    await row('review').dblclick()
    await form.waitFor()
    await page.keyboard.type('甲')
    await confirmCandidate(form.getByLabel('文件'))
    await page.keyboard.press('Shift+Enter')
    await page.keyboard.type('乙')
    await page.route('**/snippets/fill', (route) => route.abort(), { times: 1 })
    await form.getByRole('button', { name: 'Insert' }).click()
    await form.getByText('DSH is not answering.').waitFor()
    await form.getByRole('button', { name: 'Insert' }).dblclick()
    await holds('Review 甲\n乙 in Rust: $ARGUMENTS {{.Names}}')
  })

  test("DSH's own commands and a path in a message keep their Enter", async () => {
    writeSnippets(dsh, { 'snip-notes': 'Read /etc/hosts' })
    const { page, box, row, holds, answered } = await openBox(dsh)
    await page.write('/snip')
    await row('snip-notes').waitFor()
    await answered()
    await box.press('Enter')
    await holds('/snip ')

    await page.write('Look in /etc')
    await answered()
    await box.press('Enter')
    await page.getByText('Re: Look in /etc').waitFor()
  })

  test('a slow command that fails stays in the box, and runs once it is mended', async () => {
    writeSnippets(dsh, SNIPPETS)
    const { page, box, holds, answer } = await openBox(dsh)
    const slow = Promise.withResolvers()
    await page.route(/command.*execute/, (route) => slow.promise.then(() => route.continue()))
    await page.write('/snip send review，再看看')
    await Promise.all([page.waitForRequest(/command.*execute/), box.press('Enter')])
    await page.keyboard.press('Enter')
    slow.resolve()
    await answer.getByText('Nearest names: review').waitFor()
    await holds('/snip send review，再看看')

    for (const _ of '，再看看') await page.keyboard.press('Backspace')
    await holds('/snip send review')
    await page.keyboard.type(' 文件="a b.rs" x=1 再看看')
    await holds('/snip send review 文件="a b.rs" x=1 再看看')
    await page.keyboard.press('Enter')
    await page.getByText('Re: Review a b.rs in Rust: x=1 再看看 {{.Names}}').waitFor()
    await holds('')
  })

  test('a file that is not UTF-8, and a damaged newer line, are named where a snippet is picked', async () => {
    writeSnippets(dsh, SNIPPETS, '{"name":"checklist","text":"newer",}\n')
    const { page, box, row, holds, offer, answer } = await openBox(dsh)
    await offer('/checkl', 'checklist')
    await box.press('Enter')
    await holds(SNIPPETS.checklist)
    await answer.getByText(/Line 3, a newer line for checklist, is damaged \(it has a trailing comma/).waitFor()

    const gbk = Buffer.from('{"name":"hi","text":"\xc4\xe3\xba\xc3"}\n', 'latin1')
    writeFileSync(fileOf(dsh), gbk)
    await page.write('/')
    await row('Problem').click()
    await answer.getByText('save it as UTF-8').waitFor()
    await page.keyboard.press('Escape')
    await page.write('/snip save new a long text')
    await box.press('Enter')
    await answer.getByText('save it as UTF-8').waitFor()
    await holds('/snip save new a long text')
    assert.deepEqual(readFileSync(fileOf(dsh)), gbk)
  })

  for (const [locale, heading] of [
    ['zh-CN', '共 32 个片段'],
    ['en-US', '32 snippets'],
  ]) {
    test(`a long list and the form can be read and reached, in ${locale}`, async () => {
      const many = Array.from({ length: 30 }, (_, index) => [
        `部署-${index}`,
        '先构建，再运行测试，然后发布。'.repeat(9),
      ])
      writeSnippets(dsh, { ...Object.fromEntries(many), ...SNIPPETS })
      const session = await dsh.newSession()
      await session.ask('Hello')
      const { page, box, offer, answer } = await openBox(dsh, { session, locale })
      const { look, faults } = inspector(page, locale)
      await page.send('/snip ')
      await answer.getByText(heading).waitFor()
      await look('snippets-list', '.bridle-answer')
      await page.keyboard.press('Escape')

      await offer('/部署-29', '部署-29')
      await page.snap(`snippets-menu-${locale}`)
      await offer('/revi', 'review')
      await box.press('Enter')
      await look('snippets-form', '.bridle-snippets-form', '.bridle-snippets-form')
      assert.deepEqual([[...faults], page.errors], [[], []])
    })
  }
})

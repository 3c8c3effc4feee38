import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { onEachHost, openPage } from '../../rig/index.ts'
import { mainJob } from './main-job.js'
import { useTool } from './use-tool.js'

onEachHost('snippets', { plugins: ['snippets'] }, (dsh) => {
  const file = join(dsh.home.path, 'snippets', 'snippets.jsonl')
  const twoSnippets =
    '{"name":"review","text":"Check <b>errors</b> first."}\n{"name":"清单","text":"/compact 先测试"}\n'

  test('the model saves, searches, gets, counts and deletes', () => mainJob(dsh))

  test('a wrong call reaches the model as an error that shows the right one', async () => {
    const answer = await useTool(dsh, 'snippet_save', { name: 'a', content: 'text' })
    assert.match(answer, /^Error: there is no argument "content"\. Usage: snippet_save \{"name"/)
  })

  test('the longest text comes back whole, and an overwrite can be undone', async () => {
    const long = { name: 'long', text: '汉字 text\n'.repeat(2500), tags: [] }
    await useTool(dsh, 'snippet_save', long)
    const overwritten = await useTool(dsh, 'snippet_save', { name: 'long', text: 'oops' })
    await useTool(dsh, 'snippet_save', JSON.parse(overwritten.split('\n')[1]))
    assert.equal(await useTool(dsh, 'snippet_get', { name: 'long' }), long.text)
  })

  test('a file saved from Notepad while DSH runs is read, reported on and kept', async () => {
    const saved = Buffer.from('\ufeff{"text":"你好","name":"hi","tags":"a"}\r\n\r\n{"name":"cut', 'utf16le')
    writeFileSync(file, saved)
    assert.equal(await useTool(dsh, 'snippet_get', { name: 'hi' }), '你好')
    assert.match(await useTool(dsh, 'snippet_get', { name: 'cut' }), /Nearest names: hi\n\nSkipped 1 damaged .*line 3/)

    await useTool(dsh, 'snippet_save', { name: 'new', text: '新' })
    assert.deepEqual(readFileSync(file).subarray(0, saved.length), saved)
    assert.match(readFileSync(file, 'utf16le'), /cut\r\n\{"name":"new","text":"新".*\}\r\n$/)
  })

  test('/snip calls no model, and only what it sends enters the context', async () => {
    writeFileSync(file, twoSnippets)
    const session = await dsh.newSession()
    assert.match((await session.command('/snip')).text, /^2 snippets, newest first:/)
    assert.equal((await session.command('/snip errors')).text, 'review\n\nCheck <b>errors</b> first.')
    assert.equal((await session.command('/snip send reviwe')).kind, 'error')
    assert.equal((await session.command('/snip send 清单 再发布')).kind, 'success')

    const request = await session.request(1)
    await session.idle()
    assert.deepEqual(request.said, ['/compact 先测试\n\n再发布'])
    assert.doesNotMatch(JSON.stringify([request.system, request.entries]), /errors<\/b>/)
    assert.equal(session.requests.length, 1)
  })

  test('/snip works from the message box', async () => {
    writeFileSync(file, twoSnippets)
    const session = await dsh.newSession()
    await session.ask('Hello')
    const page = await openPage(dsh, { session })
    await page.getByText('Re: Hello').waitFor()
    await page.send('/snip review')
    await page.getByText('Check <b>errors</b> first.').first().waitFor({ state: 'attached' })

    await page.send('/snip send review Today.')
    assert.equal((await session.request(2)).said.at(-1), 'Check <b>errors</b> first.\n\nToday.')
    await page.getByText(/^Re: Check/).waitFor()
    await page.snap('snippets')
  })

  test('a new config takes effect, and stays in use through a mistake', async () => {
    const folder = async () => (await dsh.get('/api/bridle-snippets/settings')).body.draft.values.given.snippetsDir
    await dsh.reconfigure({ config: { snippets: { snippetsDir: '~/我的 片段', maxEntryChars: 3 } } }, folder)
    const reason = 'defaultLimit cannot be -1: expected a whole number, 1 or more. The last good config stays in use.'
    await dsh.reconfigure({ config: { snippets: { defaultLimit: -1 } } }, () => dsh.process.output.includes(reason))
    assert.match(await useTool(dsh, 'snippet_save', { name: 'a', text: 'four' }), /the limit is 3/)
    await useTool(dsh, 'snippet_save', { name: 'a', text: 'one' })
    assert.match(readFileSync(join(dsh.home.user, '我的 片段', 'snippets.jsonl'), 'utf8'), /"one"/)
  })
})

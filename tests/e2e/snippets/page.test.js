import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { onEachHost, until } from '../../rig/index.ts'
import { fileOf, openBox, SNIPPETS, writeSnippets } from './page.js'

onEachHost('snippets in the page', { plugins: ['snippets'] }, (dsh) => {
  test('an empty session lists, saves, picks and fills in snippets with no model call', async () => {
    writeSnippets(dsh, SNIPPETS)
    const { page, box, holds, offer, answer, form } = await openBox(dsh)

    await page.send('/snip ')
    await answer.getByText('- checklist: Check <b>errors</b> first.').waitFor()
    await page.snap('snippets-list')

    await page.write('/snip send reviwe a long text')
    await box.press('Enter')
    await answer.getByText('Nearest names: review').waitFor()
    await holds('/snip send reviwe a long text')
    await page.snap('snippets-error')

    await page.write('/snip save 两行 one')
    await box.press('Shift+Enter')
    await box.pressSequentially('two')
    await box.press('Enter')
    await until('the save', () => readFileSync(fileOf(dsh), 'utf8').includes('"name":"两行","text":"one\\ntwo"'))
    await holds('')

    await offer('/errors', 'checklist')
    await page.snap('snippets-menu')
    await box.press('Enter')
    await holds(SNIPPETS.checklist)

    await offer('Please /revi', 'review')
    await box.press('Enter')
    await form.waitFor()
    await page.keyboard.type('{{lang}}.rs\nGo\nquickly')
    await page.snap('snippets-form')
    await page.keyboard.press('Enter')
    const filled = 'Please Review {{lang}}.rs in Go: quickly {{.Names}}'
    await holds(filled)
    assert.deepEqual(dsh.model.requests, [])

    await page.keyboard.type('!\n')
    const request = await until('the prompt', () => dsh.model.requests.find(({ sessionId }) => sessionId))
    assert.deepEqual(request.said, [`${filled}!`])
    assert.deepEqual(page.errors, [])
  })
})

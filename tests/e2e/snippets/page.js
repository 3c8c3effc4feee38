// What the tests of snippets in the page share.

import assert from 'node:assert/strict'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { openPage, until } from '../../rig/index.ts'

export const SNIPPETS = {
  checklist: 'Check <b>errors</b> first.\n\n  Then the tests.',
  review: 'Review {{文件}} in {{lang:Rust}}: $ARGUMENTS {{.Names}}',
}

export const fileOf = (dsh) => join(dsh.home.path, 'snippets', 'snippets.jsonl')

export function writeSnippets(dsh, snippets, more = '') {
  const lines = Object.entries(snippets).map(([name, text]) => `${JSON.stringify({ name, text })}\n`)
  mkdirSync(dirname(fileOf(dsh)), { recursive: true })
  writeFileSync(fileOf(dsh), lines.join('') + more)
}

function draftOf(box) {
  if (box instanceof HTMLTextAreaElement) return box.value
  const textOf = (node) => (node.nodeName === 'BR' && node.nextSibling ? '\n' : node.textContent)
  return [...box.children].map((paragraph) => [...paragraph.childNodes].map(textOf).join('')).join('\n')
}

/** With no `session` among the options, the page shows a new, empty one. */
export async function openBox(dsh, options) {
  const page = await openPage(dsh, options)
  const box = page.locator('[data-composer-card] :is(textarea, [contenteditable="true"])')
  const row = (name) => page.locator('[id^="dsh-slash-option-bridle-snippets"]', { hasText: name })
  const holds = (text) =>
    until(`the box to hold ${text}`, async () => {
      assert.equal(await box.evaluate(draftOf), text)
      return true
    })

  const asking = new Set()
  let hasAsked = false
  page.on('request', (request) => {
    if (!request.url().endsWith('/snippets/menu')) return
    asking.add(request)
    hasAsked = true
  })
  for (const end of ['requestfinished', 'requestfailed']) page.on(end, (request) => asking.delete(request))

  /** 0.2 shows the rows of the last key while it waits for new ones, and ignores Enter meanwhile. */
  async function answered() {
    await until('the menu to answer', () => asking.size === 0)
    await page.evaluate(() => new Promise(requestAnimationFrame))
  }

  /** Types, and waits until Enter would pick that snippet. */
  async function offer(typed, name) {
    await page.write(typed)
    await row(name).and(page.locator('[aria-selected="true"]')).waitFor()
    await answered()
  }

  // The page asks for no snippets before it has heard that the plugin is on.
  await until('the menu to be ready', async () => {
    await page.write('/')
    return hasAsked
  })
  const [answer, form] = [page.locator('.bridle-answer'), page.getByRole('dialog')]
  return { page, box, row, holds, answered, offer, answer, form }
}

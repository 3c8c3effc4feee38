// Calls the packed addon as the host half does, beside Node doing the same jobs plainly. Then times the menu in a page.

import { execFileSync } from 'node:child_process'
import {
  closeSync,
  fsyncSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileOf, openBox } from '../e2e/snippets/page.js'
import { closeBrowser } from '../rig/browser.ts'
import { inTurns, report, timed } from '../rig/measure.ts'
import { randomNumbers } from '../rig/random.ts'
import { tarballOf } from '../rig/setup.ts'
import { onEachHost } from './hosts.js'

const ROUNDS = 21
const WORDS = {
  English: 'the Build fails when cache entry is stale so Clear it and run Tests again before review'.split(' '),
  Chinese: '构建 失败 时 先 清理 缓存 ， 再 运行 Tests 并 提交 评审 。'.split(' '),
}
/** Nothing matches the first, so every byte is read. Everything matches the second, and the third only as words. */
const QUERIES = ['kubernetes', 'tests', 'bench tests']

function writeSnippets(file, count, words) {
  const random = randomNumbers(1)
  const lines = Array.from({ length: count }, (_, index) => {
    let text = ''
    while (text.length < 500) text += `${words[Math.floor(random() * words.length)]} `
    const updatedAt = new Date(random() * 2e12).toISOString()
    return `${JSON.stringify({ name: `note-${index}`, text: text.slice(0, 500), tags: ['bench'], updatedAt })}\n`
  })
  writeFileSync(file, lines.join(''))
}

function openAddon(folder) {
  const addon = createRequire(import.meta.url)(join(folder, `package/native/${process.platform}-${process.arch}.node`))
  const snippets = addon.open('snippets', JSON.stringify({ config: { snippetsDir: folder }, home: folder }))
  return async (tool, input) => {
    const reply = JSON.parse(await addon.call(snippets, 'call', JSON.stringify({ tool, input })))
    if (reply.failure) throw new Error(reply.failure.message)
  }
}

function searchInNode(file, query) {
  const snippets = readFileSync(file, 'utf8').trimEnd().split('\n').map(JSON.parse)
  const words = query.split(' ')
  return snippets.filter(({ name, text, tags }) =>
    words.every((word) => [name, ...tags, text].some((part) => part.toLowerCase().includes(word))),
  )
}

function rewrite(file, bytes) {
  const descriptor = openSync(file, 'w')
  writeFileSync(descriptor, bytes)
  fsyncSync(descriptor)
  closeSync(descriptor)
}

function sideBySide(ours, plain) {
  return inTurns(ROUNDS, { ours: (round) => timed(() => ours(round)), plain: () => timed(plain) })
}

/** Runs in a process of its own, so that the peak is the addon's. */
async function printPeakGrowth(folder) {
  const call = openAddon(folder)
  const before = process.memoryUsage.rss()
  await call('snippet_search', { query: 'tests' })
  await call('snippet_save', { name: 'note-5', text: 'overwritten' })
  await call('snippet_save', { name: 'added', text: 'appended' })
  const peak = readFileSync('/proc/self/status', 'utf8').match(/VmHWM:\s*(\d+)/)[1] * 1024
  console.log(peak - before)
}

async function measure(folder, language, count, smaller) {
  const file = join(folder, 'snippets.jsonl')
  writeSnippets(file, count, WORDS[language])
  console.log(`\n${count} ${language} snippets, ${(statSync(file).size / 2 ** 20).toFixed(1)} MiB`)
  const call = openAddon(folder)
  report('first call after an edit by hand', await timed(() => call('snippet_count', {})), { unit: ' ms' })

  const times = {}
  const compare = (job, { ours, plain }, atMost) => {
    times[job] = ours
    report(`${job}, ${ours.toFixed(2)} ms over Node's ${plain.toFixed(1)} ms`, ours / plain, smaller ? {} : { atMost })
    if (smaller) report('  growth from a tenth of the size', ours / smaller[job], { atMost: 10 })
  }
  for (const query of QUERIES) {
    const search = () => call('snippet_search', { query })
    compare(`search for "${query}"`, await sideBySide(search, () => searchInNode(file, query)), 0.25)
  }

  const bytes = readFileSync(file)
  const save = (round) => call('snippet_save', { name: `note-${round * 400}`, text: 'x'.repeat(500) })
  compare('save', await sideBySide(save, () => rewrite(join(folder, 'plain.jsonl'), bytes)), 2)

  if (smaller && process.platform === 'linux') {
    const growth = Number(execFileSync(process.execPath, [import.meta.filename, folder]).toString())
    report('peak memory over file size', growth / bytes.length, { atMost: 3 })
  }
  return times
}

/** Resolves to the milliseconds from the next key until the menu has `text`. */
function timeUntilListed(text) {
  let pressed
  document.addEventListener('keydown', ({ timeStamp }) => (pressed = timeStamp), { capture: true, once: true })
  window.listed = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      const first = document.querySelector('[id^="dsh-slash-option-bridle-snippets"]')
      if (!first?.textContent.startsWith(text)) return
      observer.disconnect()
      resolve(performance.now() - pressed)
    })
    observer.observe(document.body, { childList: true, subtree: true, characterData: true })
  })
}

async function measureMenu(dsh) {
  mkdirSync(dirname(fileOf(dsh)), { recursive: true })
  for (const [language, words] of Object.entries(WORDS)) {
    writeSnippets(fileOf(dsh), 10_000, words)
    const { page, answered, offer } = await openBox(dsh)
    await offer('/note-9999', 'note-9999')
    const ask = (query) => dsh.post('/api/snippets/menu', { query, startsMessage: true, language: 'en' })
    const times = await inTurns(ROUNDS, {
      none: () => timed(() => ask('kubernetes')),
      all: () => timed(() => ask('tests')),
      async key(round) {
        await page.keyboard.press('Backspace')
        await answered()
        await page.evaluate(timeUntilListed, `note-999${round % 10}`)
        await page.keyboard.press(`${round % 10}`)
        return page.evaluate(() => window.listed)
      },
    })
    const target = { atMost: 50, unit: ' ms' }
    report(`the menu's route, at 10,000 ${language} snippets`, Math.max(times.none, times.all), target)
    report('  from a key until its rows are in the page', times.key, target)
    await page.close()
  }
  await closeBrowser()
}

if (process.argv[2]) {
  await printPeakGrowth(process.argv[2])
} else {
  const folder = mkdtempSync(join(tmpdir(), 'bridle-bench-'))
  execFileSync('tar', ['-xzf', tarballOf('snippets'), '-C', folder])
  for (const language of Object.keys(WORDS))
    await measure(folder, language, 100_000, await measure(folder, language, 10_000))
  rmSync(folder, { recursive: true })
  await onEachHost({ plugins: ['snippets'] }, measureMenu)
}

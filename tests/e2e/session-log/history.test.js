import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { before, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { newContext } from '../../rig/browser.ts'
import { onEachHost, setup } from '../../rig/index.ts'
import { dshLog } from './dsh-log.js'
import { KEY, MARKUP, playWorkingDay } from './working-day.js'

onEachHost('the history that a host wrote', { probe: true }, (dsh) => {
  let day
  before(async () => {
    day = await playWorkingDay(dsh)
  })

  test('cost counts each request that the model got, but for titles', () => {
    const { total, rows } = dshLog(dsh, 'cost', '--by', 'session').output
    const { length } = dsh.model.requests
    assert.deepEqual([total.inputTokens, total.outputTokens, total.unpriced], [length * 100, length * 10, []])
    assert.deepEqual(Object.fromEntries(rows.map(({ key, requests }) => [key, requests])), {
      [day.session.id]: day.session.requests.length + day.subagent.requests.length,
      [day.fork.id]: 1,
    })
  })

  test('search finds inherited words once, and list names the parents', () => {
    const found = (...words) => dshLog(dsh, 'search', ...words).output.map(({ id, kind }) => [id, kind])
    assert.deepEqual(found('ÜBERPRÜFE', '重试'), [[day.session.id, 'user']])
    assert.deepEqual([found('wombat'), found('wombat', '--tools')], [[], [[day.session.id, 'tool_result']]])
    const listed = dshLog(dsh, 'list').output.filter(({ parent }) => parent === day.session.id)
    assert.deepEqual(Object.fromEntries(listed.map(({ id, relation }) => [id, relation])), {
      [day.subagent.id]: 'subagent',
      [day.fork.id]: 'version',
    })
  })

  test("the page shows the work, hides the key, and runs and loads none of the log's text", async () => {
    const file = join(dsh.home.user, 'page.html')
    execFileSync(setup.dshLog, ['export', day.fork.id, '--home', dsh.home.path, '-o', file], { stdio: 'ignore' })
    const page = await (await newContext({ viewport: { width: 380, height: 800 } })).newPage()
    const requests = []
    page.on('request', (request) => requests.push(request.url()))
    await page.goto(pathToFileURL(file).href)

    assert.deepEqual(await page.locator('del, ins').allInnerTexts(), ['-retries=2', '+retries=5'])
    assert.equal(await page.getByText(MARKUP).count(), 2)
    assert.deepEqual([await page.locator('script, img, a').count(), requests.length], [0, 1])
    assert.ok(!(await page.content()).includes(KEY))
    assert.doesNotMatch(await page.content(), /runtime context/i)
    for (const [summary, text] of [
      [/^Result, \d+ lines/, 'Wombat'],
      [/^Subagent/, 'Subtask done'],
    ]) {
      assert.equal(await page.getByText(text).isVisible(), false)
      await page.getByText(summary).click()
      assert.equal(await page.getByText(text).isVisible(), true)
    }
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380)
    await page.screenshot({
      path: join(setup.scratch, 'screenshots', `export-${dsh.host.version}.png`),
      fullPage: true,
    })
  })
})

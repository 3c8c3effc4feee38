import assert from 'node:assert/strict'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { test } from 'node:test'
import { onEachHost, until } from '../../rig/index.ts'
import { finishes } from '../task.js'
import { isHeld, statusOf } from './window.js'

const beijing = (time) => Date.parse(`${time}+08:00`)
const options = { plugins: ['work-window'], probe: true, clockAheadMs: 0, env: { TZ: 'America/Los_Angeles' } }

onEachHost('the work window’s calendar, on a host in Los Angeles', options, (dsh) => {
  const at = (time) => statusOf(dsh, `at=${time}+08:00`)
  // Null stands for the default, in place of the rig's empty schedule.
  const optionsWith = (config) => ({ config: { 'work-window': { pauseWindows: null, ...config } } })
  const configure = (config, hasEffect) => dsh.reconfigure(optionsWith(config), hasEffect)

  /** The login cookie of 0.2 expires by the host's clock, so a long jump needs a new one. */
  async function travelTo(time) {
    await dsh.stop()
    await dsh.setClock(beijing(time))
    await dsh.start()
  }

  test('offline, the default schedule is right, and the status and the gate agree', async () => {
    dsh.configure(optionsWith({ confirmDuringPause: false }))
    await travelTo('2026-12-26T10:00:00')
    const session = await dsh.newSession()
    assert.equal((await statusOf(dsh)).state, 'working')
    await session.ask('Saturday')

    await dsh.setClock(beijing('2026-12-28T09:00:00'))
    const { state, nextChangeAt, calendar } = await statusOf(dsh)
    assert.deepEqual(
      [state, Date.parse(nextChangeAt), calendar.source],
      ['paused', beijing('2026-12-28T12:00:00'), 'builtIn'],
    )
    await session.prompt('Monday')
    await isHeld(session, 1)
    await finishes(session, 1)
    await dsh.setClock(beijing('2026-12-28T12:00:00'))
    await finishes(session, 2)

    const times = ['2026-12-28T08:59:59', '2026-12-28T09:00:00', '2026-12-28T12:00:00', '2026-10-10T10:00:00']
    assert.deepEqual(
      (await Promise.all(times.map(at))).map(({ state }) => state),
      ['working', 'paused', 'working', 'paused'],
    )
    assert.equal((await statusOf(dsh, 'at=tomorrow')).code, 'invalid-time')
  })

  test('deepseek-peak frees holidays and make-up weekends', async () => {
    await configure({ preset: 'deepseek-peak' }, async () => (await statusOf(dsh)).timeZone === 'Asia/Shanghai')
    for (const day of ['2026-10-10', '2027-01-01', '2027-01-31'])
      assert.equal((await at(`${day}T10:00:00`)).state, 'working')
    assert.equal((await at('2027-01-01T10:00:00')).holiday, "New Year's Day")
    assert.equal(Date.parse((await at('2027-02-04T18:00:00')).nextChangeAt), beijing('2027-02-15T09:00:00'))
    assert.equal((await at('2031-01-01T10:00:00')).calendar.source, 'weekdays')
  })

  test('sync takes a published year, keeps it through failures, and never delays a step', async (t) => {
    const published = { code: 0, holiday: { '12-29': { holiday: true, name: '测试节', date: '2026-12-29' } } }
    let answer = (request, response) =>
      response.end(JSON.stringify(request.url.endsWith('2026') ? published : { code: 0, holiday: {} }))
    const server = createServer((request, response) => answer(request, response))
    await once(server.listen(0, '127.0.0.1'), 'listening')
    t.after(() => server.close().closeAllConnections())
    const url = `http://127.0.0.1:${server.address().port}`
    const syncing = { holidaySync: true, holidayRetries: 0, cacheTtlHours: 1 }
    const sync = (name, hasEffect, more) =>
      configure({ ...syncing, holidayApiUrl: `${url}/${name}/{year}`, ...more }, hasEffect)
    const warns = (pattern) => async () => (await statusOf(dsh)).warnings.some((text) => pattern.test(text))

    await sync('good', warns(/2027.*not published/))
    await until('the download', async () => (await at('2026-12-29T10:00:00')).holiday === '测试节')
    const cacheFile = join(dsh.home.path, 'cache', 'work-window', 'holidays-2026.json')
    const cached = readFileSync(cacheFile, 'utf8')
    assert.equal(JSON.parse(cached).holidays['12-29'].type, 'holiday')

    await dsh.setClock(beijing('2026-12-28T20:00:00'))
    const failures = [
      [/2026.*403/, (_, response) => response.writeHead(403).end('<html>')],
      [/2026.*429/, (_, response) => response.writeHead(429).end()],
      [/2026.*not holiday data/, (_, response) => response.end('<html>')],
      [/2026.*is over/, (_, response) => response.end(' '.repeat(4 << 20))],
      [/2026.*in time/, () => {}],
    ]
    for (const [index, [pattern, fail]] of failures.entries()) {
      answer = fail
      await sync(`failure-${index}`, warns(pattern), index === 4 ? { holidayTimeoutMs: 1000 } : {})
      assert.equal((await at('2026-12-29T10:00:00')).state, 'working')
    }
    assert.equal(readFileSync(cacheFile, 'utf8'), cached)

    const hanging = []
    answer = (request) => request.url.includes('hanging') && hanging.push(request.socket)
    await sync('hanging', () => hanging.length > 0, { holidayTimeoutMs: 120_000 })
    assert.deepEqual((await (await dsh.newSession()).ask('Now')).said, ['Now'])
    assert.equal(hanging[0].destroyed, false)
  })
})

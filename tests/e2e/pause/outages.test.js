import assert from 'node:assert/strict'
import { test } from 'node:test'
import { onEachHost, openPage } from '../../rig/index.ts'
import { succeed } from '../task.js'
import {
  AWAY_FOR_AN_HOUR,
  cutOffTask,
  endsAsIfNothingFailed,
  FAILURES,
  heldTask,
  outageOf,
  outlast,
  withOutages,
} from './outage.js'
import { reaches } from './pause.js'

const stripOf = (page) => page.getByRole('region', { name: /^(Pause|暂停)$/ })
const buttonOf = (page, name) => stripOf(page).getByRole('button', { name, exact: true })

onEachHost('outages', withOutages(), (dsh) => {
  test('a task outlasts each kind of failure and a crash, and one that the crash cut off waits for Resume', async () => {
    let session
    const beforeRestart = async () => (session = await cutOffTask(dsh, 3))
    await outlast(dsh, { failures: FAILURES, steps: [2], signal: 'SIGKILL', beforeRestart })
    // The host lists a session that was this young at a crash as blank, until something loads it.
    await reaches(session, 'waiting')
    const page = await openPage(dsh, { session })
    await stripOf(page).getByText('DSH closed in the middle of this task.').waitFor()
    await page.snap('outage-interrupted')
    assert.equal(session.requests.length, 3)
    await buttonOf(page, 'Resume').click()
    await endsAsIfNothingFailed(session)
  })

  test('the strip counts down, tries now, and stops the task', async () => {
    const session = await heldTask(dsh, AWAY_FOR_AN_HOUR, 2)
    const page = await openPage(dsh, { session })
    await stripOf(page).getByText('Paused: the rate limit at deepseek-official has been reached.').waitFor()
    const first = await page.getByRole('timer').textContent()
    assert.match(first, /^Next try in (1:00:00|5\d:\d\d)\.$/)
    await page.getByRole('timer').filter({ hasNotText: first }).waitFor()
    await page.snap('outage-countdown')

    session.failure = FAILURES.balance
    await buttonOf(page, 'Try now').dblclick({ delay: 60 })
    await stripOf(page).getByText('Top it up or pick another model, then resume.').waitFor()
    assert.equal(session.requests.length, 3)
    await buttonOf(page, 'Stop task').click()
    await buttonOf(page, 'Go on').waitFor()
    assert.deepEqual([session.requests.length, page.errors], [3, []])
  })

  test('one click resumes all that an empty balance stopped, and no others', async () => {
    const sessions = [await heldTask(dsh, FAILURES.balance, 1), await heldTask(dsh, FAILURES.balance, 4)]
    const other = await heldTask(dsh, FAILURES.key)
    const viewport = { width: 480, height: 760 }
    const page = await openPage(dsh, { session: sessions[0], locale: 'zh-CN', colorScheme: 'dark', viewport })
    await stripOf(page).getByText('余额或额度已用完').waitFor()
    await page.snap('outage-balance')
    for (const session of [...sessions, other]) session.failure = undefined
    await buttonOf(page, '继续这 2 个会话').click()
    for (const session of sessions) await endsAsIfNothingFailed(session)
    assert.equal((await outageOf(other)).cause, 'key')
    assert.match(await succeed(other, '/pause-status'), /API 密钥/)
  })
})

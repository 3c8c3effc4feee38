import assert from 'node:assert/strict'
import { test } from 'node:test'
import { onEachHost, openPage } from '../../rig/index.ts'
import { finishes, playDelegation, succeed } from '../task.js'
import { mainJob } from './main-job.js'
import { beginWindow, endWindow, isHeld, reconfigure, WAKE_NOTICE, withWindow } from './window.js'

onEachHost('the work window in the page', withWindow(['work-window']), (dsh) => {
  test('a prompt sent in a window runs when it ends', () => mainJob(dsh))

  test('the chip opens to the held tasks, which can be removed or run now', async () => {
    const session = await dsh.newSession()
    await session.ask('你好')
    await beginWindow(dsh)
    for (const text of ['<b>保留</b>', '删除']) await session.prompt(text)
    await isHeld(session, 2)
    assert.match(await succeed(session, '/work-window'), /Paused for the window[\s\S]*<b>保留<\/b>/)

    const viewport = { width: 480, height: 760 }
    const page = await openPage(dsh, { session, locale: 'zh-CN', colorScheme: 'dark', viewport })
    await page.getByRole('button', { name: /^工作时段.*2 项等待中/ }).click()
    const panel = page.getByRole('dialog', { name: '工作时段' })
    await panel.getByText('接下来的暂停时段').waitFor()
    await page.snap('window-panel')
    await panel.getByRole('button', { name: '移除：删除' }).click()
    await isHeld(session, 1)
    await panel.getByRole('button', { name: '立即运行' }).click()
    await finishes(session, 2)
    assert.deepEqual(session.requests[1].said, ['你好', '<b>保留</b>'])
    await panel.getByText('没有等待中的任务。').waitFor()
    await endWindow(dsh)
  })

  test('under Full access a task asks, and Run now covers it and its subagent alone', async () => {
    await reconfigure(dsh, { confirmDuringPause: true, timeZone: 'Etc/UTC' }, ({ timeZone }) => timeZone === 'Etc/UTC')
    const session = await dsh.newSession()
    await succeed(session, '/permission danger-full-access')
    await session.ask('Hello')
    const child = playDelegation(session)
    child.finishStep()
    await beginWindow(dsh)
    const page = await openPage(dsh, { session })
    async function answer(option) {
      await page.getByRole('radio', { name: option }).click()
      await page.getByRole('button', { name: 'Submit' }).click()
    }

    await page.send('Urgent')
    await page.getByRole('radio', { name: /Wait until \d\d:00/ }).waitFor()
    await page.snap('window-question')
    assert.equal(session.requests.length, 1)
    await answer('Run now')
    await child.reported()
    await session.idle()

    const before = session.requests.length
    await session.prompt('Not urgent')
    await answer('Wait until')
    await isHeld(session, 1)
    await finishes(session, before)
    await endWindow(dsh)
    await finishes(session, before + 1)
    assert.deepEqual(session.requests.at(-1).said.slice(-2), [WAKE_NOTICE, 'Not urgent'])
  })

  test('a question with no answer goes away, and the task waits', async () => {
    await reconfigure(dsh, { confirmDuringPause: true, confirmTimeoutMs: 4000 }, ({ timeZone }) => timeZone === 'UTC')
    const session = await dsh.newSession()
    await session.ask('Hello')
    await beginWindow(dsh)
    const page = await openPage(dsh, { session })
    await page.getByText('Re: Hello').waitFor()
    // It is there for a few seconds only, which a test that looked now and then could miss.
    await page.evaluate(() => {
      const note = () => (window.wasAsked ||= document.body.textContent.includes('Run this task now?'))
      new MutationObserver(note).observe(document.body, { childList: true, subtree: true })
    })
    await session.prompt('Whenever')
    await page.waitForFunction(() => window.wasAsked)
    await page.getByText('Run this task now?').waitFor({ state: 'detached' })
    await page.getByRole('region', { name: 'Work window' }).getByText('Held: Whenever').waitFor()
    assert.equal(session.requests.length, 1)
    await endWindow(dsh)
    await finishes(session, 2)
  })
})

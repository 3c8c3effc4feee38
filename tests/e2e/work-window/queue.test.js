// A Monday with DeepSeek's own hours and prices: what work costs, skipping, and the order of held tasks.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { gate, onEachHost, openPage, until } from '../../rig/index.ts'
import { finishes, playQuestion, startTask, succeed } from '../task.js'
import { statusFor } from './money.js'
import { isHeld, statusOf } from './window.js'

const monday = (time) => Date.parse(`2027-01-04T${time}+08:00`)
const config = { 'work-window': { preset: 'deepseek-peak', pauseWindows: '9:00-12:00, 14:00-18:00' } }
const options = { plugins: ['work-window'], probe: true, clockAheadMs: monday('08:00') - Date.now(), config }

onEachHost('a day of peak hours', options, (dsh) => {
  test('steps, titles and compaction are priced to the last digit, and outlive a kill', async () => {
    const session = await dsh.newSession()
    session.script(
      ({ said }) =>
        said.at(-1) === 'Long' && { text: 'word '.repeat(3000), usage: { missed: 1001, hit: 20_003, output: 307 } },
    )
    await session.ask('Long')
    // The title costs 0.00014, as does any request with the model's usual usage.
    await until('the title', async () => (await statusFor(session)).costs.task.cost === '0.00276906')
    await session.ask('Short')
    await succeed(session, '/compact')
    const { task, today } = (await statusFor(session)).costs
    assert.deepEqual([task.cost, today.cost], ['0.00028', '0.00304906'])
    await dsh.restart('SIGKILL')
    assert.equal((await statusOf(dsh)).costs.days.at(-1).cost, '0.00304906')
  })

  test('the question says what running now costs, drops nothing typed, and can skip the window', async () => {
    const session = await dsh.newSession()
    await session.ask('Hello')
    await dsh.setClock(monday('10:00'))
    const page = await openPage(dsh, { session, timezoneId: 'Europe/Berlin' })
    const chip = page.locator('.bridle-window-chip')
    await chip.getByText('Peak until 05:00').waitFor()
    await page.send('Urgent')
    await page.getByText('Running now costs double.').waitFor()
    await page.getByPlaceholder(/your answer/i).fill('only if it is cheap')
    await page.getByRole('button', { name: 'Submit' }).click()
    await page.getByText('You typed “only if it is cheap”').waitFor()
    await page.snap('window-typed')
    await page.getByRole('radio', { name: 'Skip until 05:00' }).click()
    await page.getByRole('button', { name: 'Submit' }).click()
    await finishes(session, 2)
    assert.deepEqual(
      [session.requests[1].said, (await statusFor(session)).costs.task.cost],
      [['Hello', 'Urgent'], '0.00028'],
    )

    await dsh.restart()
    await (await dsh.newSession()).ask('Still skipped')
    assert.equal((await session.command('/work-window skp')).kind, 'error')
    await page.reload()
    await chip.click()
    await page.getByRole('button', { name: 'Stop skipping' }).dblclick()
    await page.getByText('Work goes on at 12:00 (Asia/Shanghai).').first().waitFor()
    await page.getByText('This pause ends at 05:00 your time.').first().waitFor()
    await page.snap('window-local')
    assert.match(await succeed(session, '/work-window skip'), /This window is skipped/)
    assert.equal((await statusOf(dsh, 'at=2027-01-04T06:00:00Z')).state, 'paused')
  })

  test('held tasks show their first words, keep the person’s order, and take turns', async () => {
    dsh.configure({ config: { 'work-window': { ...config['work-window'], confirmDuringPause: false } } })
    await dsh.setClock(monday('13:00'))
    await dsh.restart()
    const half = await startTask(dsh)
    await dsh.setClock(monday('15:00'))
    half.finishStep()
    await isHeld(half)
    const [slow, sessions] = [gate(), []]
    for (const words of ['最后', '提问', '先做']) {
      sessions.push(await dsh.newSession())
      await sessions.at(-1).prompt(words)
      await isHeld(sessions.at(-1), 1)
    }
    const [last, asking, first] = sessions
    first.script(() => slow.opened)
    playQuestion(asking)

    const page = await openPage(dsh, { session: half, locale: 'zh-CN' })
    await page.getByRole('treeitem', { name: '提问' }).last().waitFor()
    await page.locator('.bridle-window-chip').click()
    const card = (name) => page.getByRole('group', { name })
    await page.getByRole('button', { name: '移除：未完成的任务' }).click()
    await page.getByText('要放弃这个做到一半的任务吗？').waitFor()
    await page.snap('window-order')
    await page.getByRole('button', { name: '放弃', exact: true }).click()
    const order = async () => (await statusOf(dsh)).held.map(({ title }) => title).join()
    await until('the task to go', async () => (await order()) === '最后,提问,先做')
    await card('先做').getByRole('button', { name: '提前' }).click()
    await until('the move', async () => (await order()) === '最后,先做,提问')
    await dsh.post('/api/work-window/move', { sessionId: last.id })
    await page.close()

    await dsh.stop()
    await dsh.setClock(monday('18:00'))
    await dsh.start()
    assert.match((await first.request(1)).said[0], /^暂停时段已结束/)
    assert.deepEqual([await order(), asking.requests, last.requests], ['提问,最后', [], []])
    slow.open()
    await finishes(last, 1)
    assert.deepEqual([asking.requests.length, await asking.isRunning(), half.requests.length], [1, true, 1])
    const { saved, tasks, isSinceWindow } = (await statusOf(dsh)).costs
    assert.ok(
      Number(saved.cost) > 0 &&
        isSinceWindow &&
        tasks.some(({ label, outcome }) => label === '先做' && outcome === 'done'),
    )
  })
})

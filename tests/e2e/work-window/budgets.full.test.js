import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Dsh, onEachHost, openPage } from '../../rig/index.ts'
import { needs } from '../steer/steer.js'
import { finishes, succeed } from '../task.js'
import { inspector } from '../together/inspect-page.js'
import { goOn, isCapped, ONE_YUAN, PRICES, playSteps, statusFor } from './money.js'
import { withWindow } from './window.js'

const options = withWindow(['work-window', 'pause', 'steer'], {
  pauseWindows: [],
  prices: PRICES,
  taskBudget: 3,
  dayBudget: 9,
})

onEachHost('budgets, further', options, (dsh) => {
  test('a goal’s rounds are one task, and stopping it in the page ends them', async () => {
    const session = await dsh.newSession()
    session.script(() => ({ text: 'Not yet', usage: ONE_YUAN }))
    await succeed(session, '/goal Never done')
    assert.deepEqual([(await isCapped(session)).budget.spent, session.requests.length], ['3', 3])
    await needs(session, 'held')
    await goOn(session, 'task', '5')
    await session.request(5)
    assert.deepEqual([(await isCapped(session)).budget.spent, session.requests.length], ['5', 5])

    const page = await openPage(dsh, { session, locale: 'zh-CN' })
    const { look, faults } = inspector(page, 'zh-CN')
    await look('capped', '.bridle-window-choice')
    await page.locator('.bridle-window-chip').click()
    await look('costs', '.bridle-window-chart', '.bridle-window-panel')
    await page.keyboard.press('Escape')
    await page.getByRole('button', { name: '停止任务' }).click()
    await page.getByRole('button', { name: '放弃', exact: true }).click()
    await page.locator('.bridle-window-strip').waitFor({ state: 'detached' })
    await session.ask('Something else')
    await finishes(session, 6)
    assert.deepEqual([(await statusFor(session)).costs.task.cost, faults], ['1', new Map()])
  })

  test('a day counts what another DSH on the home has spent', async (t) => {
    playSteps(dsh, 'Spend', 2)
    const second = new Dsh(dsh.host, dsh.options, dsh)
    t.after(() => second.stop())
    await second.start()
    const theirs = await second.newSession()
    await theirs.ask('Spend')
    assert.equal((await statusFor(theirs)).costs.today.cost, '9')
    const ours = await dsh.newSession()
    await ours.prompt('Spend')
    assert.deepEqual([(await isCapped(ours)).budget.kind, ours.requests], ['day', []])
  })
})

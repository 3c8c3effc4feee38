import assert from 'node:assert/strict'
import { test } from 'node:test'
import { gate, onEachHost, openPage, until } from '../../rig/index.ts'
import { finishes, succeed } from '../task.js'
import { goOn, isCapped, ONE_YUAN, PRICES, playSteps, statusFor } from './money.js'
import { statusOf, withWindow } from './window.js'

const DAY_MS = 86_400_000
const models = ['deepseek-v4-flash', 'deepseek-flash', 'mystery'].map((id) => ({ id }))
const OPTIONS = {
  ...withWindow(['work-window', 'edit-resend'], { pauseWindows: [], prices: PRICES }),
  patch: [{ id: 'llm-deepseek', config: { models } }],
}

function restartWith(dsh, changes, signal) {
  dsh.configure({ config: { 'work-window': { ...OPTIONS.config['work-window'], ...changes } } })
  return dsh.restart(signal)
}

onEachHost('budgets', OPTIONS, (dsh) => {
  test('a task waits at its cap with its queue, an edit keeps its count, and the page raises it', async () => {
    playSteps(dsh, 'Loop', 4)
    const original = await dsh.newSession()
    assert.match(await succeed(original, '/budget ２元'), /next task here has a cap of ¥2.00/)
    await original.prompt('Loop')
    assert.deepEqual((await isCapped(original)).costs.task.cost, '2')
    await original.prompt('Queued')
    await isCapped(original)
    assert.equal((await dsh.post('/api/work-window/run-now', { sessionId: original.id })).body.code, 'over-budget')
    assert.equal((await original.command('/budget $5')).kind, 'error')

    const session = dsh.session(
      (await dsh.post('/edit-resend', { sessionId: original.id, action: 'reroll' })).body.sessionId,
    )
    assert.deepEqual([(await isCapped(session)).budget.spent, original.requests.length, session.requests], ['2', 2, []])

    const page = await openPage(dsh, { session })
    await page.getByText('This task has cost about ¥2.00, and waits at its cap of ¥2.00.').waitFor()
    await page.getByLabel('New cap').fill('1')
    await page.keyboard.press('Enter')
    await page.getByRole('alert').getByText('The cap must be over the ¥2.00').waitFor()
    await page.getByLabel('New cap').fill('4')
    await page.getByRole('button', { name: 'Raise the cap' }).dblclick()
    await page.getByText('about ¥4.00').waitFor()
    await page.snap('budget-strip')
    await succeed(session, '/budget 20')
    await finishes(session, 6)
    assert.deepEqual(session.requests.at(-1).said, ['Loop', 'Queued'])

    await page.getByRole('button', { name: /¥0.00 · today ¥7.00.*estimates/ }).click()
    await page.locator('.bridle-window-ran', { hasText: 'Loop' }).getByText('Done').waitFor()
    await page.snap('budget-panel')
  })

  test('a request that fails after it has reported its tokens is counted', async () => {
    const session = await dsh.newSession()
    // An empty reply is such a failure on DSH 0.1, but DeepSeek's adapter in 0.2 reports tokens only with a success.
    await dsh.evaluate((ctx, sessionId) => {
      const stop = ctx.on('llm/stream', async function* (request, next) {
        if (request.sessionId !== sessionId || request.purpose) return yield* next()
        stop()
        yield { type: 'usage', usage: { inputTokens: 0, cacheReadTokens: 100, outputTokens: 0 } }
        throw new Error('The stream broke')
      })
    }, session.id)
    await session.prompt('Break')
    const ended = ({ label, outcome }) => label === 'Break' && outcome
    const task = await until('the task to end', async () => (await statusOf(dsh)).costs.tasks.find(ended))
    assert.deepEqual([task.outcome, task.cost, session.requests], ['failed', '1', []])
  })

  test('ten runaway subagents stop at the cap, stay there through a kill, and finish once it is raised', async () => {
    // Newer hosts allow eight at once unless they are told otherwise.
    if (!dsh.isOld) dsh.configure({ patch: [...OPTIONS.patch, { id: 'subagent', config: { maxActiveSubagents: 10 } }] })
    await restartWith(dsh, { taskBudget: 12 })
    playSteps(dsh, 'Run away', 3)
    const parent = await dsh.newSession()
    const input = { description: 'Run', prompt: 'Run away', ...(dsh.isOld && { run_in_background: true }) }
    parent.script(({ results }) =>
      results.length === 0 ? { calls: Array(10).fill({ name: 'subagent', input }) } : { text: 'Noted' },
    )
    const before = dsh.model.requests.length
    const paid = () => dsh.model.requests.slice(before).filter(({ sessionId }) => sessionId !== parent.id).length
    await parent.prompt('Fan out')
    await until('all to wait', async () => (await statusFor(parent)).budget && (await statusOf(dsh)).safeToClose)
    const spent = paid()
    assert.ok(spent >= 12 && spent < 12 + 10, `${spent} requests were made`)

    await dsh.restart('SIGKILL')
    assert.deepEqual([(await isCapped(parent)).budget.spent, paid()], [`${spent}`, spent])
    assert.equal((await goOn(parent, 'task', '100')).status, 200)
    const isDone = ({ label, outcome, cost }) => label === 'Fan out' && outcome === 'done' && cost === '40'
    await until('the task to end', async () => (await statusOf(dsh)).costs.tasks.some(isDone))
    assert.equal(paid(), 40)
  })

  test('a new prompt gives a subagent that is still running no fresh budget', async () => {
    await restartWith(dsh, { taskBudget: 3 })
    playSteps(dsh, 'Go far', 9)
    const parent = await dsh.newSession()
    const input = { description: 'Run', prompt: 'Go far', ...(dsh.isOld && { run_in_background: true }) }
    parent.script(({ results }) =>
      results.length === 0 ? { calls: [{ name: 'subagent', input }] } : { text: 'Noted' },
    )
    const [before, promptRead] = [dsh.model.requests.length, gate()]
    const paid = () => dsh.model.requests.slice(before).filter(({ sessionId }) => sessionId !== parent.id).length
    dsh.model.script(
      async ({ sessionId }) => void (sessionId !== parent.id && paid() === 2 && (await promptRead.opened)),
    )
    await parent.prompt('Delegate')
    await until('its second request', () => paid() === 2)
    await parent.idle()
    await parent.ask('Meanwhile')
    promptRead.open()
    await until('it to wait', async () => (await statusFor(parent)).budget && (await statusOf(dsh)).safeToClose)
    assert.equal(paid(), 3)
    await succeed(parent, '/budget off')
    await until('it to end', async () => paid() === 10 && (await dsh.sessions()).every(({ running }) => !running))
  })

  test('a day’s hold ends at midnight with no message, also if DSH was closed, and a stopped task frees its session', async () => {
    const midnight = Math.ceil(dsh.now() / DAY_MS) * DAY_MS
    await dsh.setClock(midnight + 1000)
    await restartWith(dsh, { dayBudget: 2 })
    playSteps(dsh, 'All day', 2)
    const [first, second] = [await dsh.newSession(), await dsh.newSession()]
    await first.prompt('All day')
    assert.equal((await isCapped(first)).budget.kind, 'day')
    await second.prompt('Next')
    await isCapped(second)
    await dsh.stop()
    await dsh.setClock(midnight + DAY_MS + 1000)
    await dsh.start()
    await Promise.all([finishes(first, 3), finishes(second, 1)])
    assert.deepEqual([first.requests.at(-1).said, second.requests[0].said], [['All day'], ['Next']])

    await second.prompt('All day')
    await isCapped(second)
    await dsh.post('/api/work-window/remove', { sessionId: second.id })
    await until('its end', async () => (await statusOf(dsh)).costs.tasks[0].outcome === 'stopped')
    await first.prompt('Tomorrow')
    await isCapped(first)
    await dsh.setClock(midnight + 2 * DAY_MS)
    await finishes(first, 4)
    assert.equal(second.requests.length, 2)
  })

  test('an unpriced model is never free: under a budget it is asked about, once', async () => {
    await restartWith(dsh, { taskBudget: 5, currency: 'USD', prices: {} })
    const [session, other] = [await dsh.newSession(), await dsh.newSession()]
    await session.call('selectModel', { provider: 'deepseek-official', model: 'mystery' })
    session.script(() => ({ text: 'Hello', usage: ONE_YUAN }))
    await session.prompt('Who are you?')
    assert.match((await isCapped(session)).budget.summary, /^deepseek-official\/mystery has no price/)
    assert.equal(session.requests.length, 0)
    await goOn(session, 'unpriced')
    await finishes(session, 1)
    await dsh.restart()
    await session.ask('Again')
    await other.ask('And you?')
    const { task, unpriced } = (await statusFor(session)).costs
    assert.deepEqual([task.isPartial, unpriced], [true, ['deepseek-official/mystery']])
  })
})

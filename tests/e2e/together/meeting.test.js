import assert from 'node:assert/strict'
import { test } from 'node:test'
import { onEachHost, openPage, until } from '../../rig/index.ts'
import { rowOf } from '../edit-resend/main-job.js'
import { apply, conversation, edit, find, switchTo } from '../edit-resend/versions.js'
import { pausedTask, pauseOf, reaches, waitingIn } from '../pause/pause.js'
import { post, receiptOf, receiptsOf, send } from '../steer/steer.js'
import { finishes, playDelegation, startTask, succeed, TASK, TOOL_STEPS } from '../task.js'
import { beginWindow, endWindow, isHeld, isLetGo, reconfigure, WAKE_NOTICE } from '../work-window/window.js'
import { allFive } from './everything.js'

/** Runs in the host. The next archiving first stops the subagent, and waits for its report to reach the parent. */
function stopBeforeArchiving(ctx, subagentId) {
  const workspaces = ctx.get('workspaceRegistry')
  const { archiveSession } = workspaces
  workspaces.archiveSession = async function (id, options) {
    workspaces.archiveSession = archiveSession
    const reported = Promise.withResolvers()
    const stopListening = ctx.on('session/event', (session, { data }) => {
      if (session.id === id && JSON.stringify(data).includes('was stopped before')) setImmediate(reported.resolve)
    })
    ctx.get('agents').get(subagentId).cancel({ kind: 'user' })
    await reported.promise
    stopListening()
    return archiveSession.call(this, id, options)
  }
}

onEachHost('when plugins meet', allFive(), (dsh) => {
  const runNow = async ({ id }) => (await dsh.post('/api/work-window/run-now', { sessionId: id })).body

  test('work moves only when no holder remains, and each says that the other still holds', async () => {
    const [resumedFirst, runFirst, outwaited] = [await pausedTask(dsh), await pausedTask(dsh), await pausedTask(dsh)]
    await beginWindow(dsh)
    for (const session of [resumedFirst, runFirst, outwaited]) await session.prompt('Queued')
    for (const session of [resumedFirst, runFirst, outwaited]) await isHeld(session, 1)
    assert.match(await succeed(resumedFirst, '/resume'), /pause is lifted\. Work goes on at \d\d:00/)
    assert.deepEqual(await runNow(runFirst), { stillPaused: true })
    await isLetGo(runFirst)
    await Promise.all([finishes(resumedFirst, 1), finishes(runFirst, 1)])

    await succeed(runFirst, '/resume')
    await finishes(runFirst, TOOL_STEPS + 2)
    await endWindow(dsh)
    await finishes(resumedFirst, TOOL_STEPS + 2)
    await isLetGo(outwaited)
    await finishes(outwaited, 1)
    await succeed(outwaited, '/resume')
    await finishes(outwaited, TOOL_STEPS + 2)
    assert.deepEqual(
      [resumedFirst, runFirst, outwaited].map(({ requests }) => requests.at(-1).said),
      [
        [TASK, WAKE_NOTICE, 'Queued'],
        [TASK, 'Queued'],
        [TASK, 'Queued'],
      ],
    )
  })

  test('a message to a held session names the holder, and arrives once after a restart', async () => {
    const session = await pausedTask(dsh)
    const receipts = [await send(session, 'Queued', 'queue'), await send(session, 'Steered')]
    assert.deepEqual(
      receipts.map(({ on }) => on),
      Array(2).fill({ kind: 'held', holders: ['dsh-bridle-pause'] }),
    )
    await dsh.restart()
    for (const receipt of receipts) assert.equal((await receiptOf(session, receipt)).state, 'pending')
    await succeed(session, '/resume')
    await finishes(session, TOOL_STEPS + 2)
    assert.deepEqual(session.requests.at(-1).said, [TASK, 'Steered', 'Queued'])
  })

  test('Interrupt and Cancel drop the parked task, keep the queue, and lift no hold', async () => {
    for (const [route, body, expected] of [
      ['message', { text: 'X', mode: 'interrupt' }, ['X', 'Queued']],
      ['cancel', {}, ['Queued']],
    ]) {
      const session = await pausedTask(dsh)
      session.script(() => ({ text: 'Fine' }))
      await session.prompt('Queued')
      await post(session, route, body)
      await reaches(session, 'paused')
      assert.deepEqual(await waitingIn(session), expected)
      await succeed(session, '/resume')
      await finishes(session, 1 + expected.length)
      assert.deepEqual(
        session.requests.slice(1).map(({ said }) => said.at(-1)),
        expected,
      )
    }
  })

  test('a new version of a paused session is paused, and the editor says so first', async () => {
    const session = await pausedTask(dsh)
    await session.prompt('Queued')
    const page = await openPage(dsh, { session })
    await rowOf(page, TASK).hover()
    await rowOf(page, TASK).getByRole('button', { name: 'Edit' }).click()
    await page.getByText('The new version will be too').waitFor()
    const edited = await edit(session, TASK, 'Edited')
    await reaches(edited, 'paused')
    await dsh.restart()
    assert.deepEqual(await waitingIn(edited), ['Edited', 'Queued'])
    assert.equal(edited.requests.length, 0)
    await succeed(edited, '/resume')
    await finishes(edited, 2)
    await finishes(session, 1)
  })

  test('a resend inside a window is asked about, and the archived version never wakes', async () => {
    await reconfigure(dsh, { confirmDuringPause: true, timeZone: 'Etc/UTC' }, ({ timeZone }) => timeZone === 'Etc/UTC')
    const original = await conversation(dsh, ['A'])
    await beginWindow(dsh)
    await original.prompt('Queued')
    await isHeld(original, 1)
    const edited = await edit(original, 'A', 'B')
    await isHeld(edited, 2)
    await isLetGo(original)
    const page = await openPage(dsh, { session: edited })
    await page.getByRole('radio', { name: 'Run now' }).waitFor()
    await endWindow(dsh)
    await finishes(edited, 2)
    assert.deepEqual(edited.requests[1].said, [WAKE_NOTICE, 'B', 'Queued'])
    await finishes(original, 1)
  })

  for (const moment of ['as', 'just before']) {
    test(`an old version starts nothing when it is opened, if its subagent ended ${moment} it was archived`, async () => {
      await reconfigure(dsh, {}, ({ timeZone }) => timeZone === 'UTC')
      const original = await dsh.newSession()
      const child = playDelegation(original, dsh.isOld ? { run_in_background: true } : {})
      await original.ask('Delegate')
      const subagent = await child.started()
      await beginWindow(dsh)
      child.finishStep()
      await isHeld(original)
      if (moment === 'just before') await dsh.evaluate(stopBeforeArchiving, subagent.id)
      const edited = await apply(original, { action: 'edit', ...(await find(original, 'Delegate')), text: 'B' }, true)
      await until('the report', async () => JSON.stringify(await original.events()).includes('was stopped before'))
      await endWindow(dsh)
      await finishes(edited, 1)

      const reopened = await switchTo(edited, 1)
      await reopened.idle()
      const earlier = reopened.requests.length
      assert.equal(earlier, reopened.id === original.id ? 2 : 0)
      await reopened.prompt('Next')
      await until('the prompt', () => reopened.requests.at(-1)?.said.includes('Next'))
      assert.equal(reopened.requests.at(-1).said.includes(WAKE_NOTICE), false)
      await reopened.idle()
    })
  }

  test('a steer that a reroll sends again still waits, if a crash drops it on its way', async () => {
    const original = await startTask(dsh)
    await send(original, 'Use tabs')
    original.finishStep()
    await finishes(original, TOOL_STEPS + 1)

    // Stops the agent between taking the steer and showing it to the model.
    await dsh.evaluate((ctx) => {
      globalThis.claimed = Promise.withResolvers()
      ctx.on('agent/pre-step', async ({ agent, messages }, next) => {
        if (!messages.some(({ content }) => content[0].text === 'Use tabs')) return next()
        await ctx.get('sessions').flush(agent.session)
        globalThis.claimed.resolve()
        return new Promise(() => {})
      })
    })
    const rerolled = await apply(original, { action: 'reroll' })
    await dsh.evaluate(() => globalThis.claimed.promise)
    await dsh.restart('SIGKILL')

    const receipts = await receiptsOf(rerolled)
    assert.deepEqual(
      receipts.map(({ text, state }) => [text, state]),
      [['Use tabs', 'pending']],
    )
    await post(rerolled, 'resend', { id: receipts[0].id })
    await finishes(rerolled, 2)
    assert.deepEqual(rerolled.requests[1].said, [TASK, 'Use tabs'])
  })

  test('disabling and enabling leaves nothing behind, nothing held, and starts nothing', async () => {
    const [paused, held] = [await pausedTask(dsh), await conversation(dsh, ['A'])]
    await beginWindow(dsh)
    for (const session of [paused, held]) await session.prompt('Queued')
    await isHeld(held, 1)
    const routes = ['pause/status', 'steer/sessions', 'work-window/status', `edit-resend/state?sessionId=${held.id}`]
    const answer = (status) => async () =>
      (await Promise.all(routes.map((route) => dsh.get(`/api/${route}`)))).every((reply) => reply.status === status)
    const page = await openPage(dsh, { session: paused })
    const controls = page.locator(
      '.bridle-pause-button, .bridle-steer-launcher, .bridle-window-chip, .bridle-edit-header',
    )
    await until('the controls', async () => (await controls.count()) === 4)

    await dsh.reconfigure({ disabled: dsh.options.plugins }, answer(404))
    await until('the controls to go', async () => (await controls.count()) === 0)
    assert.equal(await held.command('/snip'), undefined)
    await Promise.all([finishes(paused, 1), finishes(held, 1)])
    await held.prompt('Next')
    await finishes(held, 3)
    assert.deepEqual(
      held.requests.at(-1).said.filter((text) => !text.includes('on hold')),
      ['A', 'Queued', 'Next'],
    )

    await endWindow(dsh)
    await dsh.reconfigure({ disabled: [] }, answer(200))
    await succeed(held, '/snip')
    assert.deepEqual([(await pauseOf(paused)).state, (await pauseOf(held)).state], ['paused', 'off'])
    assert.deepEqual((await held.ask('Last')).said.at(-1), 'Last')
    assert.doesNotMatch(dsh.process.output, /duplicate|already registered|dsh-bridle/i)
  })
})

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { gate, onEachHost, until } from '../../rig/index.ts'
import { queueOf } from '../holding/queue.js'
import { finishes, goalPhases, playDelegation, playGoal, startTask, succeed, TASK, TOOL_STEPS } from '../task.js'
import { beginWindow, endWindow, isHeld, isLetGo, reconfigure, statusOf, WAKE_NOTICE, withWindow } from './window.js'

onEachHost('the work window', withWindow(['work-window']), (dsh) => {
  for (const signal of [undefined, 'SIGTERM', 'SIGKILL']) {
    test(`tasks, steers, prompts, goals and subagents wait, and wake by themselves${signal ? ` after ${signal}` : ''}`, async () => {
      const [task, minimal] = [await startTask(dsh), await startTask(dsh, 1, { agentPreset: 'minimal' })]
      const [aiming, parent, fresh] = [await dsh.newSession(), await dsh.newSession(), await dsh.newSession()]
      const [goal, child] = [playGoal(aiming), playDelegation(parent, dsh.isOld ? { run_in_background: true } : {})]
      await succeed(aiming, '/goal Ship it')
      await aiming.request(1)
      await parent.ask('Delegate')
      await child.started()

      await beginWindow(dsh)
      const before = dsh.model.requests.length
      await task.prompt('Queued')
      await task.prompt('A steer', 'steer')
      for (const text of ['One', 'Two']) await fresh.prompt(text)
      for (const finish of [task.finishStep, minimal.finishStep, goal.open, child.finishStep]) finish()
      await Promise.all([isHeld(task, 2), isHeld(fresh, 2), isHeld(minimal), isHeld(aiming), isHeld(parent)])
      for (const session of [task, minimal, aiming]) await session.idle()
      assert.equal(task.requests[0].aborted, false)
      if (signal) {
        await dsh.restart(signal)
        await isHeld(fresh, 2)
      }
      assert.equal(dsh.model.requests.length, before)

      await endWindow(dsh)
      await Promise.all([
        finishes(task, TOOL_STEPS + 2),
        finishes(minimal, TOOL_STEPS + 1),
        finishes(fresh, 2),
        finishes(aiming, 5),
        child.reported(),
      ])
      assert.deepEqual(task.requests.at(-1).said, [TASK, WAKE_NOTICE, 'A steer', 'Queued'])
      assert.deepEqual(fresh.requests.at(-1).said, [WAKE_NOTICE, 'One', 'Two'])
      assert.deepEqual(minimal.requests.at(-1).tools, minimal.requests[0].tools)
      assert.deepEqual(await goalPhases(aiming), ['active', 'complete'])
      assert.equal(child.requests().length, 3)
      assert.equal(task.requests.at(-1).system, task.requests[0].system)
      assert.match(task.requests[0].system, /00:00-01:00/)
      assert.deepEqual((await statusOf(dsh)).held, [])
      await parent.idle()
    })
  }

  for (const ending of ['fails', 'is stopped']) {
    test(`a prompt that shows as held stays held when the step in flight ${ending}`, async () => {
      const [session, slow] = [await dsh.newSession(), gate()]
      session.script(() => session.requests.length === 1 && slow.opened.then(() => ({ status: 400 })))
      await session.prompt('In flight')
      await session.request(1)
      await beginWindow(dsh)
      await session.prompt('Queued')
      // A plugin that starts looks at every session, also in the middle of a step.
      await dsh.reconfigure({ disabled: ['work-window'] }, async () => !(await statusOf(dsh))?.state)
      await dsh.reconfigure({ disabled: [] }, async () => (await statusOf(dsh))?.state)
      await isHeld(session, 1)
      if (ending === 'fails') slow.open()
      else await session.cancel()
      await session.idle()
      await dsh.restart()
      await endWindow(dsh)
      await finishes(session, 2)
      assert.equal(session.requests[1].said.at(-1), 'Queued')
    })
  }

  test('a held session leaves the list when it is archived, and is held again when it comes back', async () => {
    const session = await dsh.newSession()
    await session.ask('Hello')
    await beginWindow(dsh)
    await session.prompt('Queued')
    await isHeld(session, 1)
    await dsh.call('workspace', 'archiveSession', { sessionId: session.id })
    await isLetGo(session)
    if (dsh.isOld) return endWindow(dsh)

    await dsh.call('workspace', 'unarchiveSession', { sessionId: session.id })
    await isHeld(session, 1)
    await endWindow(dsh)
    await finishes(session, 2)
  })

  test('a step that fails just after the window ends leaves the queue as it would with no window', async () => {
    const sessions = []
    for (const hasWindow of [false, true]) {
      const [session, slow] = [await dsh.newSession(), gate()]
      sessions.push(session)
      session.script(() => session.requests.length === 1 && slow.opened.then(() => ({ status: 400 })))
      await session.prompt('In flight')
      await session.request(1)
      if (hasWindow) await beginWindow(dsh)
      await session.prompt('Queued')
      if (hasWindow) {
        await isHeld(session, 1)
        await endWindow(dsh)
        await until('the hold to end', async () => (await statusOf(dsh)).held.every(({ messages }) => !messages.length))
      }
      slow.open()
      await finishes(session, 1)
      assert.deepEqual(await queueOf(session), ['Queued'])
      await session.prompt('Go on')
      await finishes(session, 3)
    }
    const [plain, windowed] = sessions.map(({ requests }) => requests.at(-1).said)
    assert.deepEqual(plain, ['In flight', 'Queued', 'Go on'])
    assert.deepEqual(windowed, plain)
  })

  test('work that falls due while DSH is closed runs when it starts', async () => {
    const session = await dsh.newSession()
    await beginWindow(dsh)
    await session.prompt('Overnight')
    await isHeld(session, 1)
    await dsh.stop()
    await endWindow(dsh)
    await dsh.start()
    await finishes(session, 1)
    assert.deepEqual(session.requests[0].said, [WAKE_NOTICE, 'Overnight'])
  })

  test('scheduled work waits', { skip: dsh.isOld && 'this host has no schedule tool' }, async () => {
    const session = await dsh.newSession()
    const input = { prompt: 'Water the plants', title: 'Plants', after_seconds: 2 }
    session.script(async ({ results }) => {
      if (results.length > 0) return
      await beginWindow(dsh)
      return { calls: [{ name: 'schedule_create', input }] }
    })
    await session.prompt('Remind me')
    const isQueued = ({ type, data }) => type === 'agent/inbox/spliced' && JSON.stringify(data).includes('Water')
    await until('the reminder', async () => (await session.events()).some(isQueued))
    await session.idle()
    assert.equal(session.requests.length, 1)
    await endWindow(dsh)
    await finishes(session, 3)
    assert.match(session.requests[2].said.at(-1), /Water the plants/)
  })

  test('an agent that was running when the plugin loaded is held', async () => {
    await dsh.reconfigure({ disabled: ['work-window'] }, async () => !(await statusOf(dsh)).state)
    await beginWindow(dsh)
    const session = await startTask(dsh)
    await dsh.reconfigure({ disabled: [] }, async () => (await statusOf(dsh)).state)
    session.finishStep()
    await isHeld(session)
    await finishes(session, 1)
    await endWindow(dsh)
    await finishes(session, TOOL_STEPS + 1)
  })

  test('only the listed providers are held, and policyText is used word for word', async () => {
    await beginWindow(dsh)
    const policyText = 'Rest {{now}}.'
    await reconfigure(dsh, { providers: ['deepseek-account'], policyText }, ({ summary }) =>
      summary.includes('account'),
    )
    const session = await dsh.newSession()
    const { said, system } = await session.ask('Free')
    assert.deepEqual(said, ['Free'])
    assert.ok(system.includes(policyText))

    await reconfigure(dsh, { providers: ['deepseek-official'] }, ({ summary }) => summary.includes('official'))
    await session.prompt('Held')
    await isHeld(session, 1)
    await finishes(session, 1)
    await endWindow(dsh)
    await finishes(session, 2)
  })
})

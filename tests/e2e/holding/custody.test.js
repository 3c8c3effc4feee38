import assert from 'node:assert/strict'
import { renameSync } from 'node:fs'
import { test } from 'node:test'
import { bash, everyHost, gate, hosts, isMid, onEachHost, setup, until } from '../../rig/index.ts'
import { conversation } from '../edit-resend/versions.js'
import { pausedTask, pauseOf, reaches, waitingIn } from '../pause/pause.js'
import { dshLog } from '../session-log/dsh-log.js'
import { finishes, playDelegation, playGoal, startTask, succeed, TASK, TOOL_STEPS } from '../task.js'
import { uninstall } from '../together/everything.js'
import { beginWindow, endWindow, isHeld, statusOf, WAKE_NOTICE, withWindow } from '../work-window/window.js'
import { queueOf } from './queue.js'

/** A session whose first request is in flight, and fails with `status` when `fail` is called. */
async function failingTask(dsh, status) {
  const [session, slow] = [await dsh.newSession(), gate()]
  session.script(() => session.requests.length === 1 && slow.opened.then(() => ({ status })))
  await session.prompt('First')
  await session.request(1)
  return Object.assign(session, { fail: () => slow.open() })
}

/** A session whose goal has its first request in flight. */
async function runningGoal(dsh) {
  const session = await dsh.newSession()
  playGoal(session)
  await succeed(session, '/goal Ship it')
  await session.request(1)
  return session
}

/** A session with a subagent and a command in the background, and A and B queued behind a request that never ends. */
async function withBackgroundWork(dsh, { hasGoal, isStopped }) {
  const session = await dsh.newSession()
  await succeed(session, '/permission danger-full-access')
  const child = playDelegation(session, dsh.isOld ? { run_in_background: true } : {})
  const sleep = bash('sleep 100')
  session.script(({ results }) => {
    if (results.length === 1) return { calls: [{ ...sleep, input: { ...sleep.input, run_in_background: true } }] }
    if (results.length === 2) return gate().opened
  })
  await (hasGoal ? succeed(session, '/goal Ship it') : session.prompt('Delegate'))
  await Promise.all([child.started(), session.request(3)])
  for (const text of ['A', 'B']) await session.prompt(text)
  if (isStopped) await session.cancel().then(() => session.idle())
  return session
}

async function hears(session, texts) {
  const said = () => session.requests.at(-1).said.filter((text) => text !== WAKE_NOTICE)
  await until(`${session.id} to hear ${texts}`, () => said().includes(texts.at(-1)))
  await session.idle()
  assert.deepEqual(said(), texts)
}

onEachHost('custody', { ...withWindow(['pause', 'work-window']), hosts: setup.isBrief ? hosts : everyHost }, (dsh) => {
  test('a queue outlives a release, a Stop and a failure, and two shutdowns, and goes on with Resume', async () => {
    const released = await pausedTask(dsh)
    const [stopped, failed, busy, emptied] = [
      await startTask(dsh),
      await failingTask(dsh, 400),
      await startTask(dsh),
      await startTask(dsh),
    ]
    const sessions = [released, stopped, failed, busy]
    for (const session of sessions) for (const text of ['A', 'B', 'C']) await session.prompt(text)
    released.script(() => released.requests.length === 2 && gate().opened)
    await succeed(released, '/resume')
    await released.request(2)
    await stopped.cancel()
    failed.fail()
    await reaches(failed, 'waiting')
    assert.match((await pauseOf(failed)).failure, /scripted failure/)
    await succeed(failed, '/pause')
    await emptied.prompt('Removed in the box of the host')
    await dsh.evaluate((ctx, id) => {
      const { inbox } = ctx.get('agents').get(id)
      inbox.remove(inbox.nextTurn[0].id)
    }, emptied.id)

    await dsh.restart()
    await waitingIn(stopped)
    await dsh.restart()
    const requests = dsh.model.requests.length
    for (const session of sessions) assert.deepEqual(await waitingIn(session), ['A', 'B', 'C'])
    assert.deepEqual([await queueOf(emptied), dsh.model.requests.length], [[], requests])
    for (const session of sessions) {
      await succeed(session, '/resume')
      await hears(session, [session === failed ? 'First' : TASK, 'A', 'B', 'C'])
    }
  })

  test('a queue outlives a shutdown during a goal, a subagent or a command, each of which DSH stops first', async () => {
    const [aiming, steered] = [await runningGoal(dsh), await runningGoal(dsh)]
    const sessions = [aiming]
    for (const hasGoal of [false, true]) {
      for (const isStopped of [false, true]) sessions.push(await withBackgroundWork(dsh, { hasGoal, isStopped }))
    }
    for (const session of [aiming, steered]) for (const text of ['A', 'B']) await session.prompt(text)
    await steered.prompt('A steer', 'steer')
    await dsh.restart()
    for (const session of sessions) assert.deepEqual(await waitingIn(session), ['A', 'B'])
    assert.deepEqual(await waitingIn(steered), ['A steer', 'A', 'B'])
  })

  test('what is in flight when a window starts goes on at its end, after a Stop, a failure or a shutdown', async () => {
    const [stopped, failed, cutOff] = [await startTask(dsh), await failingTask(dsh, 400), await startTask(dsh)]
    await beginWindow(dsh)
    for (const session of [stopped, failed]) await session.prompt('Sent in the window')
    await stopped.cancel()
    failed.fail()
    for (const session of [stopped, failed]) {
      await session.idle()
      await isHeld(session, 1)
    }
    await dsh.restart()
    await endWindow(dsh)
    await hears(stopped, [TASK, 'Sent in the window'])
    await hears(failed, ['First', 'Sent in the window'])
    await finishes(cutOff, TOOL_STEPS + 2)
  })

  test('a shutdown at the very start of a window still leaves the task to go on', async () => {
    const session = await startTask(dsh)
    await beginWindow(dsh)
    await dsh.restart()
    await endWindow(dsh)
    await finishes(session, TOOL_STEPS + 2)
  })
})

onEachHost('custody, and what goes wrong around it', withWindow(['pause', 'work-window']), (dsh) => {
  test('a held prompt whose folder is gone stays listed with the cause', { skip: dsh.format < 4 }, async () => {
    const session = await conversation(dsh, ['Before'])
    await beginWindow(dsh)
    await session.prompt('Held')
    await isHeld(session, 1)
    renameSync(dsh.home.workspace, `${dsh.home.workspace}-moved`)
    await endWindow(dsh)
    const problem = async () => (await statusOf(dsh)).held.find(({ sessionId }) => sessionId === session.id)?.problem
    assert.match(await until('the cause', problem), /does not exist/)
    assert.deepEqual(await waitingIn(session), ['Held'])

    renameSync(`${dsh.home.workspace}-moved`, dsh.home.workspace)
    await dsh.restart()
    assert.match(await until('the cause after a restart', problem), /does not exist/)
    await dsh.post('/api/work-window/run-now', { sessionId: session.id })
    await hears(session, ['Before', 'Held'])
    assert.deepEqual((await statusOf(dsh)).held, [])
  })

  test('a pause and a window each stop the retries of a 429, and the request is made afterwards', async () => {
    const [paused, windowed] = [await failingTask(dsh, 429), await failingTask(dsh, 429)]
    await succeed(paused, '/pause')
    paused.fail()
    await reaches(paused, 'paused')
    await beginWindow(dsh)
    windowed.fail()
    await windowed.idle()
    await isHeld(windowed)
    assert.deepEqual([paused.requests.length, windowed.requests.length], [1, 1])
    await endWindow(dsh)
    await succeed(paused, '/resume')
    for (const session of [paused, windowed]) await finishes(session, 2)
    assert.deepEqual(paused.requests[1].said, ['First'])
  })

  test('a holder that throws holds, and lifts no other hold', async () => {
    const [paused, running] = [await pausedTask(dsh), await startTask(dsh)]
    const setBroken = (_, isBroken) => {
      const { holders, drivers } = globalThis[Symbol.for('dsh-bridle.holds.v1')]
      const holds = () => (isBroken ? JSON.parse('') : false)
      holders.set('broken', { name: 'broken', holds })
      drivers[0].changed()
    }
    await dsh.evaluate(setBroken, true)
    running.finishStep()
    await running.idle()
    assert.deepEqual([paused.requests.length, running.requests.length], [1, 1])
    await dsh.evaluate(setBroken, false)
    await finishes(running, TOOL_STEPS + 1)
    assert.equal((await pauseOf(paused)).state, 'paused')
    await succeed(paused, '/resume')
  })

  test('/resume-all leaves the pause that a session had of its own', async () => {
    const [idle, prompted] = [await startTask(dsh), await startTask(dsh)]
    for (const session of [idle, prompted]) {
      await succeed(session, '/pause')
      await session.cancel()
      await reaches(session, 'armed')
    }
    await succeed(idle, '/pause-all')
    await prompted.prompt('Next')
    await succeed(idle, '/resume-all')
    await reaches(idle, 'armed')
    await finishes(prompted, 2)
    await reaches(prompted, 'paused')
  })

  test('a prompt that is resumed during /compact runs after it, and DSH answers meanwhile', async () => {
    const [session, slow] = [await dsh.newSession(), gate()]
    session.script(async () => {
      if (session.requests.length === 3) await slow.opened
      return { text: session.requests.length < 3 ? Array(900).fill('word ') : 'Short' }
    })
    for (const prompt of ['A', 'B']) await session.ask(prompt)
    await succeed(session, '/pause-all')
    await session.prompt('Held')
    await reaches(session, 'paused')
    const compacted = succeed(session, '/compact')
    await session.request(3)
    await succeed(session, '/resume-all')
    assert.deepEqual(await queueOf(session), ['Held'])
    slow.open()
    await compacted
    await finishes(session, 4)
    assert.equal(session.requests.at(-1).said.at(-1), 'Held')
  })

  test('with the plugins removed, held messages are in the log, and in the queue where the host allows', async () => {
    const sessions = [await pausedTask(dsh), await runningGoal(dsh)]
    for (const session of sessions) await session.prompt('Held')
    await uninstall(dsh)
    for (const session of sessions) {
      const { entries } = dshLog(dsh, 'show', session.id).output
      assert.deepEqual(
        entries.filter(({ kind }) => kind === 'unsent').map(({ text }) => text),
        ['Held'],
      )
      assert.deepEqual(await queueOf(session), dsh.isOld || isMid(dsh.host) ? [] : ['Held'])
    }
  })
})

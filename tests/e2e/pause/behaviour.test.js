import assert from 'node:assert/strict'
import { cpSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { test } from 'node:test'
import { Dsh, onEachHost, until } from '../../rig/index.ts'
import { encodeRows, readRows, writeLog } from '../../rig/log-file.ts'
import {
  finishes,
  goalPhases,
  playDelegation,
  playGoal,
  playTask,
  startTask,
  succeed,
  TASK,
  TOOL_STEPS,
} from '../task.js'
import { pausedTask, pauseOf, reaches, waitingIn } from './pause.js'

onEachHost('pause', { plugins: ['pause'] }, (dsh) => {
  const status = async () => (await dsh.get('/api/pause/status')).body

  test('a command with nothing to do says so', async () => {
    const session = await dsh.newSession()
    const refusal = async (line) => (await session.command(line)).text
    assert.match(await refusal('/resume'), /not paused/)
    assert.match(await refusal('/pause-cancel'), /no pause to withdraw/)
    assert.match(await refusal('/resume-all'), /not in force/)
    await succeed(session, '/pause')
    assert.match(await refusal('/pause'), /already been asked for/)
    assert.match(await succeed(session, '/pause-cancel'), /withdrawn/)
  })

  test('pausing an idle session lets the next run take one step', async () => {
    const session = await dsh.newSession()
    playTask(session)
    await succeed(session, '/pause')
    await session.prompt(TASK)
    await reaches(session, 'paused')
    assert.deepEqual(session.requests[0].said, [TASK])
    assert.equal(session.requests.length, 1)
    await succeed(session, '/resume')
    await finishes(session, TOOL_STEPS + 1)
  })

  test('a pause stays armed after Stop, and after a last step that nothing follows', async () => {
    const [stopped, ended] = [await startTask(dsh), await startTask(dsh, TOOL_STEPS + 1)]
    for (const session of [stopped, ended]) await succeed(session, '/pause')
    await stopped.cancel()
    ended.finishStep()
    for (const session of [stopped, ended]) await reaches(session, 'armed')
    assert.equal(stopped.requests[0].aborted, true)
    await succeed(stopped, '/pause-cancel')
    assert.deepEqual((await ended.ask('Next')).said, [TASK, 'Next'])
    assert.equal(stopped.requests.length, 1)
  })

  for (const signal of ['SIGTERM', 'SIGKILL']) {
    test(`a goal and a subagent wait, and go on after ${signal}`, async () => {
      const [aiming, parent] = [await dsh.newSession(), await dsh.newSession()]
      const [goal, child] = [playGoal(aiming), playDelegation(parent, dsh.isOld ? { run_in_background: true } : {})]
      await succeed(aiming, '/goal Ship it')
      await aiming.request(1)
      await parent.ask('Delegate')
      await child.started()
      for (const session of [aiming, parent]) await succeed(session, '/pause')
      assert.equal((await pauseOf(parent)).state, 'draining')
      goal.open()
      child.finishStep()
      for (const session of [aiming, parent]) await reaches(session, 'paused')
      assert.equal((await pauseOf(parent)).subagents, 1)
      assert.equal((await status()).safeToClose, true)

      await dsh.restart(signal)
      for (const session of [aiming, parent]) await reaches(session, 'paused')
      assert.deepEqual([aiming.requests.length, parent.requests.length, child.requests().length], [1, 2, 1])
      for (const session of [aiming, parent]) await succeed(session, '/resume')
      await finishes(aiming, 5)
      assert.deepEqual(await goalPhases(aiming), ['active', 'complete'])
      await child.reported()
      await parent.idle()
      assert.deepEqual(
        child.requests().map(({ results, said }) => [results.length, said.length]),
        [0, 1, 2].map((results) => [results, child.requests()[0].said.length]),
      )
      assert.doesNotMatch(JSON.stringify(parent.requests.at(-1).entries), /stopped|failed|cut off/)
    })
  }

  test('a subagent goes on with its parent, and one that cannot outlive DSH makes closing unsafe', async () => {
    const parent = await dsh.newSession()
    const child = playDelegation(parent, dsh.isOld ? { run_in_background: false } : {})
    await parent.prompt('Delegate')
    await child.started()
    if (!dsh.isOld) await finishes(parent, 2)
    await succeed(parent, '/pause')
    child.finishStep()
    await reaches(parent, 'paused')
    assert.match(
      await succeed(parent, '/pause-status'),
      dsh.isOld ? /cannot continue after a restart/ : /safe to close/,
    )
    assert.equal(child.requests().length, 1)
    await succeed(parent, '/resume')
    await child.reported()
    await parent.idle()
    assert.equal(child.requests().length, 3)
  })

  test('/pause-all holds running, idle and new sessions across a crash, and /resume frees one', async () => {
    const [running, idle, own] = [await startTask(dsh), await dsh.newSession(), await pausedTask(dsh)]
    await idle.ask('Hello')
    assert.match(await succeed(idle, '/pause-all'), /Do not close DSH yet: “.*” is finishing its step/)
    running.finishStep()
    const fresh = await dsh.newSession()
    for (const session of [idle, fresh]) await session.prompt('Held')
    await until('closing to be safe', async () => (await status()).safeToClose)

    await dsh.restart('SIGKILL')
    assert.equal((await status()).pauseAll, true)
    assert.deepEqual(await waitingIn(fresh), ['Held'])
    await succeed(fresh, '/resume')
    await finishes(fresh, 1)
    assert.deepEqual([running.requests.length, idle.requests.length], [1, 1])
    await succeed(fresh, '/resume-all')
    await Promise.all([finishes(running, TOOL_STEPS + 1), finishes(idle, 2)])
    assert.deepEqual(idle.requests[1].said, ['Hello', 'Held'])
    assert.equal((await pauseOf(own)).state, 'paused')
  })

  test('a pause travels with a copied folder, and one left by dsh-session-pause resumes', async (t) => {
    const [ours, theirs] = [await pausedTask(dsh), await pausedTask(dsh)]
    await ours.prompt('Sent while paused')
    await dsh.restart()
    const other = new Dsh(dsh.host, { plugins: ['pause'] })
    t.after(() => other.close())
    const inOtherHome = (path) => join(other.home.path, relative(dsh.home.path, path))
    cpSync(dirname(ours.logFile), inOtherHome(dirname(ours.logFile)), { recursive: true })
    writeLog(inOtherHome(theirs.logFile), encodeRows(asPredecessorLeftIt(readRows(theirs.logFile))))
    await other.start()

    for (const [{ id }, waiting] of [
      [ours, ['Sent while paused']],
      [theirs, []],
    ]) {
      const session = other.session(id)
      playTask(session)
      await reaches(session, 'paused')
      assert.deepEqual(await waitingIn(session), waiting)
      await succeed(session, '/resume')
      await finishes(session, TOOL_STEPS + waiting.length)
      assert.deepEqual(session.requests.at(-1).said, [TASK, ...waiting])
    }
  })
})

/** The log up to the end of its first step, with nothing of ours in it, and then that plugin's marker. */
function asPredecessorLeftIt(rows) {
  const kept = rows.slice(0, rows.findIndex(({ type }) => type === 'step/end') + 1)
  const claim = kept.findIndex(({ type, data }) => type === 'agent/inbox/spliced' && data.removedCount)
  const isOurs = ({ type }, at) => type.startsWith('command/') || (type === 'agent/inbox/spliced' && at > claim)
  const { seq, time } = kept.at(-1)
  return [
    ...kept.map((row, at) => (isOurs(row, at) ? { ...row, type: 'plan/mode', data: { active: false } } : row)),
    { type: 'turn/end', seq: seq + 1, time, data: { turn: 1, reason: { kind: 'paused' } } },
  ]
}

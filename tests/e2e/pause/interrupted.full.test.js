import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { bash, everyHost, gate, onEachHost, until } from '../../rig/index.ts'
import { finishes, playDelegation, playTask, shown, startTask, succeed, TASK, TOOL_STEPS } from '../task.js'
import { cutOffTask, endsAsIfNothingFailed, stopTask, withOutages } from './outage.js'
import { pauseOf } from './pause.js'

const isInterrupted = async (session) => (await pauseOf(session)).interrupted

onEachHost('a task that DSH closed in the middle of', { ...withOutages(), hosts: everyHost }, (dsh) => {
  for (const signal of ['SIGTERM', 'SIGKILL']) {
    test(`waits for Resume at each step, and then goes on, after ${signal}`, async () => {
      const sessions = []
      for (const step of [1, 2, 3, 4]) sessions.push(await cutOffTask(dsh, step))
      const [done, stopped, givenUp] = [await dsh.newSession(), await startTask(dsh), await cutOffTask(dsh, 2)]
      await done.ask('Hello')
      await stopped.cancel()
      await stopped.idle()
      for (const session of [done, stopped]) await session.flush()
      const requests = dsh.model.requests.length

      await dsh.restart(signal)
      for (const session of [...sessions, givenUp]) assert.ok(await isInterrupted(session))
      await stopTask(givenUp)
      await dsh.restart(signal)
      for (const session of [done, stopped, givenUp]) assert.equal(await isInterrupted(session), false)
      for (const session of sessions) assert.match(await succeed(session, '/pause-status'), /^DSH closed in the middle/)
      assert.equal(dsh.model.requests.length, requests)
      for (const session of sessions) {
        await succeed(session, '/resume')
        await endsAsIfNothingFailed(session)
      }
    })

    test(`runs no tool again whose outcome is unknown, after ${signal}`, async () => {
      const [session, file] = [await dsh.newSession(), join(dsh.home.workspace, `ran-${signal}`)]
      await succeed(session, '/permission danger-full-access')
      // It ends with the home, since a crash leaves it running.
      const command = `echo once >> ${file}; while [ -e ${file} ]; do sleep 1; done`
      session.script(({ results }) => results.length === 0 && { calls: [bash(command)] })
      await session.prompt(TASK)
      await until('the tool to run', () => existsSync(file))
      await dsh.restart(signal)
      assert.ok(await isInterrupted(session))
      await succeed(session, '/resume')
      await finishes(session, 2)
      assert.equal(session.requests[1].results.length, 1)
      assert.equal(readFileSync(file, 'utf8'), 'once\n')
    })

    test(`goes on with its goal and its subagent, after ${signal}`, async () => {
      const [aiming, parent] = [await dsh.newSession(), await dsh.newSession()]
      aiming.script(() => [1, 3].includes(aiming.requests.length) && gate().opened)
      const child = playDelegation(parent, dsh.format < 4 ? { run_in_background: true } : {})
      await succeed(aiming, '/goal Ship it')
      await aiming.request(1)
      await parent.ask('Delegate')
      await child.started()
      await parent.flush()
      await dsh.restart(signal)
      child.finishStep()
      for (const session of [aiming, parent]) assert.ok(await isInterrupted(session))
      assert.deepEqual([aiming.requests.length, parent.requests.length, child.requests().length], [1, 2, 1])

      for (const session of [aiming, parent]) await succeed(session, '/resume')
      assert.deepEqual((await aiming.request(2)).said, aiming.requests[0].said)
      await aiming.request(3)
      await aiming.cancel()
      await child.reported()
      await parent.idle()
      assert.deepEqual(
        child.requests().map(({ results, said }) => [results.length, said.length]),
        [0, 0, 1, 2].map((results) => [results, child.requests()[0].said.length]),
      )
      assert.doesNotMatch(JSON.stringify(parent.requests.at(-1).entries), /stopped|failed|cut off/)
    })
  }

  test('goes on after a shutdown in the middle of a reply', async () => {
    const session = await dsh.newSession()
    playTask(session)
    session.script(() => session.requests.length === 2 && { text: 'Half a rep', finishAfter: gate().opened })
    await session.prompt(TASK)
    await session.request(2)
    await dsh.restart()
    await succeed(session, '/resume')
    await finishes(session, TOOL_STEPS + 2)
    assert.deepEqual(shown(session)[2], shown(session)[1])
  })

  test('goes on once if something else continues it first', async () => {
    const session = await startTask(dsh, 2)
    await dsh.restart('SIGKILL')
    await session.prompt('Continue')
    await finishes(session, TOOL_STEPS + 2)
    assert.match((await session.command('/resume')).text, /not paused/)
    assert.deepEqual(session.requests.at(-1).said, [TASK, 'Continue'])
  })
})

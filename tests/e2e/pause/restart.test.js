import assert from 'node:assert/strict'
import { test } from 'node:test'
import { everyHost, onEachHost } from '../../rig/index.ts'
import { finishes, shown, startTask, succeed, TASK, TOOL_STEPS } from '../task.js'
import { pausedTask, pauseOf, reaches, waitingIn } from './pause.js'

const BOUNDARIES = [1, 2, 3, 4]
/** The task, a turn for each of two queued prompts, and at the last boundary a step for the steer. */
const requestCount = (boundary) => TOOL_STEPS + 3 + (boundary > TOOL_STEPS ? 1 : 0)

onEachHost('pause across a restart', { plugins: ['pause'], hosts: everyHost }, (dsh) => {
  const unpaused = new Map()

  async function runUnpaused(boundary) {
    const session = await startTask(dsh, boundary)
    await session.prompt('First in the queue')
    await session.prompt('A steer', 'steer')
    await session.prompt('Second in the queue')
    session.finishStep()
    await finishes(session, requestCount(boundary))
    return shown(session)
  }

  async function pauseAt(boundary) {
    const session = await startTask(dsh, boundary)
    await session.prompt('First in the queue')
    await succeed(session, '/pause')
    assert.equal((await pauseOf(session)).state, 'draining')
    await session.prompt('A steer', 'steer')
    session.finishStep()
    await reaches(session, 'paused')
    await session.prompt('Thought better of')
    await session.prompt('Second in the queue')
    const messageId = (await pauseOf(session)).waiting.find(({ text }) => text === 'Thought better of').id
    assert.equal((await dsh.post('/api/pause/remove', { sessionId: session.id, messageId })).status, 200)
    return session
  }

  for (const signal of ['SIGTERM', 'SIGKILL']) {
    test(`paused at each boundary and ended by ${signal}, a task makes the requests of one that never paused`, async () => {
      const sessions = new Map()
      for (const boundary of BOUNDARIES) {
        if (!unpaused.has(boundary)) unpaused.set(boundary, await runUnpaused(boundary))
        sessions.set(boundary, await pauseAt(boundary))
      }
      const undisturbed = await startTask(dsh)
      undisturbed.finishStep()
      await finishes(undisturbed, TOOL_STEPS + 1)
      const quiet = []
      for (let boundary = 1; boundary <= TOOL_STEPS; boundary++) quiet.push(await pausedTask(dsh, {}, boundary))
      const draining = await startTask(dsh, 2)
      await draining.prompt('Queued before the pause')
      await succeed(draining, '/pause')
      const minimal = await pausedTask(dsh, { agentPreset: 'minimal' })
      await minimal.prompt('Sent while paused')
      const armed = await dsh.newSession()
      await armed.ask('Hello')
      await succeed(armed, '/pause')

      await dsh.restart(signal)

      for (const [boundary, session] of sessions) {
        await reaches(session, 'paused')
        assert.deepEqual(await waitingIn(session), ['A steer', 'First in the queue', 'Second in the queue'])
        assert.equal(session.requests.length, boundary)
        await succeed(session, '/resume')
        await finishes(session, requestCount(boundary))
        assert.deepEqual(shown(session), unpaused.get(boundary))
        const calls = (await session.events()).filter(({ type }) => type === 'tool/call')
        assert.equal(calls.length, TOOL_STEPS)
      }

      // With no message to carry it, the first step after the pause must add nothing at all.
      for (const session of quiet) {
        await succeed(session, '/resume')
        await finishes(session, TOOL_STEPS + 1)
        assert.deepEqual(shown(session), shown(undisturbed))
      }

      // The request that the restart cut short is made again.
      await reaches(draining, 'paused')
      await succeed(draining, '/resume')
      await finishes(draining, TOOL_STEPS + 3)
      assert.deepEqual(shown(draining)[2], shown(draining)[1])
      assert.deepEqual(draining.requests.at(-1).said, [TASK, 'Queued before the pause'])

      await succeed(minimal, '/resume')
      await finishes(minimal, TOOL_STEPS + 2)
      assert.deepEqual(minimal.requests.at(-1).said, [TASK, 'Sent while paused'])
      assert.deepEqual(minimal.requests.at(-1).tools, minimal.requests[0].tools)
      assert.notDeepEqual(minimal.requests[0].tools, draining.requests[0].tools)

      assert.equal((await pauseOf(armed)).state, 'armed')
      assert.doesNotMatch(dsh.process.output, /dsh-bridle-pause/)
    })
  }
})

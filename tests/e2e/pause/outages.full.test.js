import assert from 'node:assert/strict'
import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { playDemo } from '../../../xtask/js/demo-model.ts'
import { playOutages } from '../../../xtask/js/demo-outage.ts'
import { Dsh, everyHost, gate, onEachHost, openPage, until } from '../../rig/index.ts'
import { post } from '../steer/steer.js'
import { goalPhases, playDelegation, succeed, todo } from '../task.js'
import { beginWindow, endWindow, isHeld, withWindow } from '../work-window/window.js'
import {
  AWAY_FOR_AN_HOUR,
  endsAsIfNothingFailed,
  FAILURES,
  FOLLOW_UP,
  failingTask,
  heldTask,
  MINUTE_MS,
  outageOf,
  outlast,
  safeToClose,
  skip,
  stopTask,
  withOutages,
} from './outage.js'
import { pauseOf, reaches, waitingIn } from './pause.js'

const RESTARTS = [undefined, 'SIGTERM', 'SIGKILL']
const after = (signal) => (signal ? `after ${signal}` : 'with no restart')
const failedCount = (sessions) => sessions.flatMap(({ requests }) => requests.filter(({ failed }) => failed)).length

/** Lets a try that is due happen: another task fails, is tried, and ends. */
async function passTime(dsh) {
  const witness = await heldTask(dsh, FAILURES.server)
  witness.failure = undefined
  await skip(dsh, 61)
  await endsAsIfNothingFailed(witness)
}

onEachHost('every outage', { ...withOutages(), hosts: everyHost }, (dsh) => {
  for (const signal of RESTARTS) {
    test(`a task outlasts each kind of failure at each step, ${after(signal)}`, () =>
      outlast(dsh, { failures: FAILURES, steps: [1, 2, 3, 4], signal }))

    test(`a goal and a subagent outlast an outage and an empty balance, ${after(signal)}`, async () => {
      for (const failure of [AWAY_FOR_AN_HOUR, FAILURES.balance]) {
        let isDown = true
        const [aiming, parent] = [await dsh.newSession(), await dsh.newSession()]
        aiming.script(({ results, said }) => {
          if (results.length === 0) return { calls: [todo(1)] }
          if (isDown) return failure
          if (said.length === 1) return { text: 'Round over' }
          if (results.length === 1) return { calls: [{ name: 'get_goal', input: {} }] }
          if (results.length > 2) return { text: 'Shipped' }
          const { id, revision } = JSON.parse(results[1]).goal
          return { calls: [{ name: 'update_goal', input: { goal_id: id, revision, action: 'complete' } }] }
        })
        const child = playDelegation(parent, dsh.format < 4 ? { run_in_background: true } : {})
        await succeed(aiming, '/goal Ship it')
        await parent.ask('Delegate')
        ;(await child.started()).script(({ results }) => isDown && results.length === 1 && failure)
        child.finishStep()
        for (const session of [aiming, parent]) await outageOf(session)
        await safeToClose(dsh)
        if (signal) await dsh.restart(signal)

        isDown = false
        if (failure === AWAY_FOR_AN_HOUR) await skip(dsh, 61)
        else await dsh.post('/api/pause/resume-alike', { sessionId: parent.id })
        await until('the goal to be complete', async () => (await goalPhases(aiming)).includes('complete'))
        await child.reported()
        for (const session of [aiming, parent]) await session.idle()
        assert.deepEqual(
          child.requests().map(({ results, said }) => [results.length, said.length]),
          [0, 1, 1, 2].map((results) => [results, child.requests()[0].said.length]),
        )
        assert.doesNotMatch(JSON.stringify(parent.requests.at(-1).entries), /stopped|failed|cut off/)
      }
    })
  }

  test('a foreground subagent outlasts an empty balance', { skip: dsh.format >= 4 }, async () => {
    const parent = await dsh.newSession()
    const child = playDelegation(parent, { run_in_background: false })
    await parent.prompt('Delegate')
    ;(await child.started()).script(() => child.requests().length === 2 && FAILURES.balance)
    child.finishStep()
    await outageOf(parent)
    await succeed(parent, '/resume')
    await child.reported()
    await parent.idle()
    assert.deepEqual([parent.requests.length, child.requests().length], [2, 4])
  })

  test('many sessions probe with one request, and then go on three at a time', async () => {
    const sessions = []
    while (sessions.length < 6) sessions.push(await heldTask(dsh, AWAY_FOR_AN_HOUR))
    await skip(dsh, 61)
    await until('a probe', () => failedCount(sessions) > 6)
    for (const session of sessions) await outageOf(session)
    assert.equal(failedCount(sessions), 7)

    const [slow, asking] = [gate(), new Set()]
    for (const session of sessions) {
      session.failure = undefined
      session.script(() => asking.add(session).size > 1 && slow.opened.then(() => undefined))
    }
    await skip(dsh, 61)
    await until('three to follow the probe', () => asking.size >= 4)
    for (const session of sessions.filter((each) => !asking.has(each))) await outageOf(session)
    assert.equal(asking.size, 4)
    slow.open()
    for (const session of sessions) await endsAsIfNothingFailed(session)
  })

  test('a crash in the middle of a try leaves the task to be tried again', async () => {
    const session = await heldTask(dsh, AWAY_FOR_AN_HOUR, 2)
    session.failure = gate().opened
    await skip(dsh, 61)
    await session.request(3)
    await dsh.stop('SIGKILL')
    session.failure = undefined
    await dsh.start()
    await endsAsIfNothingFailed(session)
  })

  test('after twelve hours it stays paused, and Resume goes on', async () => {
    const session = await heldTask(dsh, AWAY_FOR_AN_HOUR, 2)
    await skip(dsh, 11 * 60 - 10)
    await session.request(3)
    assert.notEqual((await outageOf(session)).nextTryInMs, null)
    await skip(dsh, 71)
    await session.idle()
    assert.match(await succeed(session, '/pause-status'), /no longer tried by itself/)
    session.failure = undefined
    await passTime(dsh)
    assert.equal(session.requests.length, 3)
    await succeed(session, '/resume')
    await endsAsIfNothingFailed(session)
  })

  test('a model that is picked meanwhile takes over', async () => {
    for (const failure of [AWAY_FOR_AN_HOUR, FAILURES.balance]) {
      const session = await heldTask(dsh, failure, 2)
      const [{ model }] = session.requests
      await session.call('selectModel', { provider: 'deepseek-official', model: 'deepseek-v4-pro' })
      session.failure = undefined
      await succeed(session, '/resume')
      const request = await session.request(3)
      assert.deepEqual([request.model, request.results.length], ['deepseek-v4-pro', 1])
      await until('the follow-up', () => session.requests.at(-1).said.includes(FOLLOW_UP))
      await session.idle()
      await session.call('selectModel', { provider: 'deepseek-official', model })
    }
  })

  test('a request that can never succeed fails at once', async () => {
    const session = await failingTask(dsh, { status: 400 })
    await reaches(session, 'waiting')
    const { outage, failure } = await pauseOf(session)
    assert.deepEqual([outage, session.requests.length], [null, 1])
    assert.match(failure, /scripted failure/)
  })

  test('Stop task also stops a subagent, and wakes nothing', async () => {
    const parent = await dsh.newSession()
    const child = playDelegation(parent, dsh.format < 4 ? { run_in_background: true } : {})
    await parent.ask('Delegate')
    ;(await child.started()).script(() => AWAY_FOR_AN_HOUR)
    child.finishStep()
    await outageOf(parent)
    await stopTask(parent)
    await passTime(dsh)
    assert.deepEqual([parent.requests.length, child.requests().length], [2, 2])
    assert.equal((await pauseOf(parent)).outage, null)
  })
})

onEachHost('outages beside the other plugins', { ...withOutages(['pause', 'steer']), hosts: everyHost }, (dsh) => {
  test('every way to stop wins over a try, across a restart too', async () => {
    const sessions = []
    for (const stop of [(session) => session.cancel(), stopTask, (session) => post(session, 'cancel')]) {
      const session = await heldTask(dsh, AWAY_FOR_AN_HOUR, 2)
      await stop(session)
      await session.idle()
      sessions.push(session)
    }
    const parked = await heldTask(dsh, AWAY_FOR_AN_HOUR, 2)
    await dsh.restart()
    await stopTask(parked)
    await passTime(dsh)
    for (const session of [...sessions, parked]) {
      const { outage, interrupted } = await pauseOf(session)
      assert.deepEqual([outage, interrupted, session.requests.length], [null, false, 2])
      assert.deepEqual(await waitingIn(session), [FOLLOW_UP])
    }
  })

  test('a try waits for a pause, and for /pause-all', async () => {
    const [paused, other] = [await heldTask(dsh, AWAY_FOR_AN_HOUR, 2), await heldTask(dsh, AWAY_FOR_AN_HOUR, 2)]
    await succeed(paused, '/pause')
    await succeed(other, '/pause-all')
    await skip(dsh, 61)
    for (const session of [paused, other]) {
      session.failure = undefined
      await until('the outage to be over', async () => !(await pauseOf(session)).outage)
      await reaches(session, 'paused')
      assert.equal(session.requests.length, 2)
    }
    await succeed(other, '/resume-all')
    await endsAsIfNothingFailed(other)
    await succeed(paused, '/resume')
    await endsAsIfNothingFailed(paused)
  })

  test('disabling the plugin starts nothing, and enabling it goes on', async () => {
    const session = await heldTask(dsh, AWAY_FOR_AN_HOUR, 2)
    const isOn = async () => (await dsh.get('/api/pause/status')).status === 200
    session.failure = undefined
    await dsh.reconfigure({ disabled: ['pause'] }, async () => !(await isOn()))
    await session.idle()
    assert.equal(session.requests.length, 2)
    await dsh.reconfigure({ disabled: [] }, isOn)
    await skip(dsh, 61)
    await endsAsIfNothingFailed(session)
  })

  test('the config sets the time limit, and turns it all off', async () => {
    const configure = (pause) =>
      dsh.reconfigure({ config: { pause } }, async () => {
        const { body } = await dsh.get('/api/bridle-pause/settings')
        return JSON.stringify(body.draft.config) === JSON.stringify(pause)
      })
    await configure({ retryHours: 0 })
    const held = await heldTask(dsh, FAILURES.server, 2)
    await held.idle()
    assert.equal((await outageOf(held)).nextTryInMs, null)

    await configure({ holdFailures: false })
    const failed = await failingTask(dsh, FAILURES.server)
    await until('the turn to fail', async () => (await pauseOf(failed)).failure)
    held.failure = undefined
    await succeed(held, '/resume')
    await endsAsIfNothingFailed(held)
    await configure({})
  })

  test('the form turns it off', { skip: dsh.format < 4 }, async () => {
    const page = await openPage(dsh)
    await page.getByRole('button', { name: 'Plugins', exact: true }).first().click()
    await page.getByText('Bridle: Pause').last().click()
    const form = page.locator('.bridle-settings[data-plugin="pause"]')
    for (const isOn of [false, true]) {
      await form.getByRole('checkbox', { name: 'Pause on a failure' }).setChecked(isOn)
      await form.getByRole('button', { name: 'Save' }).click()
      const saved = async () => (await dsh.get('/api/bridle-pause/settings')).body.draft.config.holdFailures
      await until('it to be saved', async () => ((await saved()) ?? true) === isOn)
      await form.getByRole('status').getByText('Saved').waitFor()
      const session = await failingTask(dsh, FAILURES.balance)
      await reaches(session, 'waiting')
      assert.equal((await pauseOf(session)).outage !== null, isOn)
    }
    await page.snap('outage-settings')
  })

  test('a second DSH on the home tries a task only once the first has closed', async (t) => {
    const session = await heldTask(dsh, AWAY_FOR_AN_HOUR, 2)
    await safeToClose(dsh)
    session.failure = undefined
    const second = new Dsh(dsh.host, { ...dsh.options, clockAheadMs: dsh.options.clockAheadMs + 61 * MINUTE_MS }, dsh)
    t.after(() => second.stop().then(() => dsh.start()))
    await second.start()
    await passTime(second)
    assert.equal(session.requests.length, 2)
    await dsh.stop()
    await until('the second to go on', () => session.requests.at(-1).said.includes(FOLLOW_UP))
    await second.session(session.id).idle()
    assert.equal(session.requests.length, 6)
  })

  test('a damaged schedule is kept, and its task waits for Resume', async () => {
    const session = await heldTask(dsh, AWAY_FOR_AN_HOUR, 2)
    const folder = join(dsh.home.path, 'storages', 'dsh-bridle-pause')
    await dsh.stop()
    writeFileSync(join(folder, 'retries.json'), '{"version":1,"proc')
    await dsh.start()
    await dsh.process.printed('could not read the schedule of tries')
    assert.equal((await outageOf(session)).nextTryInMs, null)
    await passTime(dsh)
    assert.equal(readdirSync(folder).filter((name) => name.includes('damaged')).length, 1)
    session.failure = undefined
    await succeed(session, '/resume')
    await endsAsIfNothingFailed(session)
  })
})

const inWindow = withWindow(['pause', 'work-window'])

onEachHost('outages and the work window', { ...inWindow, patch: withOutages().patch }, (dsh) => {
  test('a try that falls in a window waits for its end', async () => {
    const session = await heldTask(dsh, { status: 429, retryAfterSeconds: 600 }, 2)
    await beginWindow(dsh)
    await isHeld(session, 1)
    await until('the try to be due', async () => !(await pauseOf(session)).outage)
    assert.equal(session.requests.length, 2)
    session.failure = undefined
    await endWindow(dsh)
    await until('the follow-up', () => session.requests.at(-1).said.includes(FOLLOW_UP))
    assert.deepEqual(
      session.requests.map(({ results }) => results.length),
      [0, 1, 1, 2, 3, 3],
    )
  })
})

onEachHost('a provider that goes silent', { ...withOutages(['pause'], { streamIdleTimeoutMs: 2000 }) }, (dsh) => {
  test('is a time-out', async () => {
    const session = await heldTask(dsh, { text: 'Half a rep', finishAfter: gate().opened }, 2)
    assert.equal((await outageOf(session)).cause, 'timeout')
    session.failure = undefined
    await endsAsIfNothingFailed(session)
  })
})

onEachHost('outages with the defaults of the host', { plugins: ['pause'], hosts: everyHost }, (dsh) => {
  test('the task goes on by itself once the retries of the host are over', async () => {
    const session = await failingTask(dsh, FAILURES.server, 2)
    await session.request(6)
    const { nextTryInMs } = await outageOf(session)
    assert.equal(failedCount([session]), 6)
    assert.ok(nextTryInMs <= 15_000)
    session.failure = undefined
    await endsAsIfNothingFailed(session)
    assert.equal((await session.events()).filter(({ type }) => type === 'turn/start').length, 2)
  })

  test('the demo shows an outage and an empty balance', async () => {
    for (const [prompt, cause] of Object.entries({ outage: 'rateLimit', balance: 'balance' })) {
      const session = await dsh.newSession()
      session.script((request) => ({ ...playDemo(request), pieceMs: 0 }))
      session.script(playOutages())
      await session.prompt(prompt)
      assert.equal((await outageOf(session)).cause, cause)
      await session.command('/resume')
      await session.request(3)
      await session.idle()
      assert.deepEqual([failedCount([session]), (await pauseOf(session)).state], [1, 'off'])
    }
  })

  test('a first message with no key waits for one', async (t) => {
    const keyless = new Dsh(dsh.host, { plugins: ['pause'], env: { DEEPSEEK_API_KEY: undefined } })
    t.after(() => keyless.close())
    await keyless.start()
    const session = await keyless.newSession()
    await session.prompt('Hello')
    assert.equal((await outageOf(session)).cause, 'key')
    keyless.configure({ env: {} })
    await keyless.restart()
    await succeed(session, '/resume')
    assert.deepEqual((await session.request(1)).said, ['Hello'])
  })

  test('a headless run fails', async () => {
    await dsh.home.install(dsh.host, ['pause'], 'headless')
    dsh.configure({}, 'headless')
    dsh.model.script(({ said }) => said.includes('Run headless') && FAILURES.balance)
    const run = await dsh.run(['--profile', 'headless', 'Run headless'])
    assert.equal(await run.exited, 1, run.output)
    assert.match(run.output, /scripted failure/)
  })
})

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { bash, onEachHost, until } from '../../rig/index.ts'
import { finishes, playDelegation, startTask, succeed, TASK, TOOL_STEPS, todo } from '../task.js'
import { does, needs, post, receiptOf, rowsOf, send } from './steer.js'

onEachHost('the steer routes', { plugins: ['steer'], probe: true }, (dsh) => {
  const lastSaid = (session) => session.requests.map(({ said }) => said.at(-1))

  /** A session whose only request is in flight until `finishStep`, and which then replies. */
  const thinking = () => startTask(dsh, TOOL_STEPS + 1)

  test('an interrupt runs ahead of the queue, and each message runs once', async () => {
    const session = await thinking()
    await send(session, 'Q1', 'queue')
    await session.prompt('Q2')
    await send(session, 'X', 'interrupt')
    await finishes(session, TOOL_STEPS + 4)
    assert.equal(session.requests[TOOL_STEPS].aborted, true)
    assert.deepEqual(lastSaid(session).slice(-3), ['X', 'Q1', 'Q2'])
    assert.deepEqual(session.requests.at(-1).said, [TASK, 'X', 'Q1', 'Q2'])
  })

  test('cancel keeps the queue, which one more call then runs', async () => {
    const session = await thinking()
    const queued = await send(session, 'Later', 'queue')
    assert.deepEqual([queued.state, queued.on, queued.ahead], ['pending', { kind: 'thinking' }, 1])
    await post(session, 'cancel')
    await session.idle()
    assert.deepEqual((await receiptOf(session, queued)).on, { kind: 'idle' })
    await post(session, 'resend', { id: queued.id })
    await finishes(session, TOOL_STEPS + 2)
    assert.deepEqual(session.requests.at(-1).said, [TASK, 'Later'])
  })

  test('a message sent with a cancel runs once or stays visibly pending', async () => {
    for (const mode of ['steer', 'queue', 'interrupt']) {
      for (const order of ['slice', 'toReversed']) {
        const session = await thinking()
        const calls = [
          () => post(session, 'cancel'),
          () => post(session, 'message', { text: 'X', mode, requestId: 'x' }),
        ]
        await Promise.all(calls[order]().map((call) => call()))
        await session.idle()
        const { state } = await receiptOf(session, { id: 'x' })
        const delivered = (await session.events()).filter(
          ({ type, data }) => type === 'user/message' && data.content[0].text === 'X',
        )
        assert.deepEqual([state, delivered.length], state === 'read' ? ['read', 1] : ['pending', 0])
      }
    }
  })

  test('a pending message can be edited or withdrawn, until the agent takes it', async () => {
    const session = await startTask(dsh)
    const [edited, withdrawn] = [await send(session, 'Frist'), await send(session, 'Never mind')]
    await post(session, 'edit', { id: edited.id, text: 'First' })
    assert.equal((await post(session, 'withdraw', { id: withdrawn.id })).body.receipt.state, 'withdrawn')

    // Stops the agent between taking the message and showing it to the model.
    await dsh.evaluate((ctx) => {
      globalThis.claimed = Promise.withResolvers()
      globalThis.goOn = Promise.withResolvers()
      const stop = ctx.on('agent/pre-step', (_, next) => {
        stop()
        globalThis.claimed.resolve()
        return globalThis.goOn.promise.then(next)
      })
    })
    session.finishStep()
    await dsh.evaluate(() => globalThis.claimed.promise)
    for (const route of ['withdraw', 'edit']) {
      const { status, body } = await post(session, route, { id: edited.id, text: 'Late' })
      assert.deepEqual([status, body.code], [409, 'too-late'])
    }
    await dsh.evaluate(() => globalThis.goOn.resolve())
    await finishes(session, TOOL_STEPS + 1)
    assert.deepEqual(session.requests.at(-1).said, [TASK, 'First'])
  })

  test('a steer that Stop cuts off before its step stays a steer, ahead of the next one', async () => {
    const session = await startTask(dsh)
    const stopBeforeTheStep = (ctx, id) => {
      const stopListening = ctx.on('agent/pre-step', ({ agent }, next) => {
        if (agent.id !== id) return next()
        stopListening()
        agent.cancel({ kind: 'user' }, { keepInbox: true })
        return next()
      })
    }
    await dsh.evaluate(stopBeforeTheStep, session.id)
    await send(session, 'S1', 'steer')
    session.finishStep()
    await finishes(session, 1)
    await send(session, 'S2', 'steer')
    assert.deepEqual((await session.request(2)).said, [TASK, 'S1', 'S2'])
    await session.idle()
  })

  test('a steer that the host refuses is queued, and says so', async () => {
    const session = await thinking()
    await dsh.evaluate((ctx, id) => {
      const agent = ctx.get('agents').get(id)
      const send = agent.send.bind(agent)
      agent.send = (message, target, wake) => (target === 'next-step' ? JSON.parse('') : send(message, target, wake))
    }, session.id)
    assert.equal((await send(session, 'Hello')).fellBack, true)
    session.finishStep()
    await finishes(session, TOOL_STEPS + 2)
    assert.equal(lastSaid(session).at(-1), 'Hello')
  })

  test('a repeated request id delivers once, even when the calls overlap', async () => {
    const session = await dsh.newSession()
    const call = () => post(session, 'message', { text: 'Once', mode: 'queue', requestId: 'r-1' })
    const [first, second] = await Promise.all([call(), call()])
    await finishes(session, 1)
    assert.equal(first.status, 200)
    assert.deepEqual([second, await call()], [first, first])
    assert.equal((await post(session, 'message', { text: 'Other', requestId: 'r-1' })).body.code, 'request-id-reused')
  })

  test('a bad call gets a stable code, and changes nothing', async () => {
    const session = await dsh.newSession()
    const before = await session.events()
    const refusals = [
      [{ text: ' \n\u3000' }, 400, 'blank-text'],
      [{ text: 'Hi', mode: 'shout' }, 400, 'unknown-mode'],
      [{ text: 'Hi', sessionId: 'nobody' }, 404, 'unknown-session'],
      [{ text: 7 }, 400, 'invalid-input'],
      [{ text: 'x'.repeat(1024 * 1024) }, 413, 'body-too-large'],
    ]
    for (const [body, ...expected] of refusals) {
      const reply = await post(session, 'message', body)
      assert.deepEqual([reply.status, reply.body.code], expected)
    }
    assert.equal((await post(dsh.session('nobody'), 'cancel')).body.code, 'unknown-session')
    assert.deepEqual(await session.events(), before)
  })

  test('the list puts running sessions first, nests and steers subagents, names tools and hides the archived', async () => {
    const [archived, parent, sleeping] = [await dsh.newSession(), await dsh.newSession(), await dsh.newSession()]
    await Promise.all([archived.ask('Hello'), (await dsh.newSession()).ask('Hello')])
    await dsh.call('workspace', 'archiveSession', { sessionId: archived.id })
    const delegation = playDelegation(parent)
    await parent.prompt('Delegate')
    const child = await delegation.started()
    await succeed(sleeping, '/permission danger-full-access')
    const sleep = bash('sleep 100')
    sleeping.script(({ results }) => results.length === 0 && { calls: [sleep] })
    await sleeping.prompt('Wait')
    assert.deepEqual((await does(sleeping, 'tool')).activity, { kind: 'tool', name: sleep.name })

    // Earlier tests have left messages waiting, and those sessions come first.
    const rows = (await rowsOf(dsh)).filter((row) => !row.needs)
    assert.deepEqual(
      rows.slice(0, 3).map(({ sessionId, depth, readOnly }) => [sessionId, depth, readOnly]),
      [
        [sleeping.id, 0, false],
        [parent.id, 0, false],
        [child.id, 1, false],
      ],
    )
    assert.deepEqual([rows[0].running, rows[3].running], [true, false])
    assert.equal(
      rows.some(({ sessionId }) => sessionId === archived.id),
      false,
    )
    assert.deepEqual([rows[0].detail, rows[2].title], [sleep.input.command, 'Do the subtask'])
    assert.equal((await post(child, 'message', { text: 'Hi', mode: 'queue' })).body.code, 'steer-only')
    await send(child, 'Use tabs')
    await post(sleeping, 'cancel')
    delegation.finishStep()
    await delegation.reported()
    assert.equal(delegation.requests()[1].said.at(-1), 'Use tabs')
  })

  test('the list names the running tool of a long task that nobody was watching', async () => {
    const session = await dsh.newSession()
    await succeed(session, '/permission danger-full-access')
    const sleep = bash('sleep 100')
    session.script(() => ({ calls: [session.requests.length < 30 ? todo(session.requests.length) : sleep] }))
    await session.prompt('Work')
    const isCalled = ({ type, data }) => type === 'tool/call' && data.name === sleep.name
    await until('the last tool to be called', async () => (await session.events()).some(isCalled))

    const row = (await rowsOf(dsh)).find(({ sessionId }) => sessionId === session.id)
    assert.deepEqual([row.activity, row.detail], [{ kind: 'tool', name: sleep.name }, sleep.input.command])
    await post(session, 'cancel')
  })

  for (const signal of ['SIGTERM', 'SIGKILL']) {
    test(`after ${signal}, an unread message still waits, and one call sends it`, async () => {
      const session = await thinking()
      const [withdrawn, sent] = [await send(session, 'No', 'queue'), await send(session, 'Remember me', 'queue')]
      await post(session, 'withdraw', { id: withdrawn.id })
      const before = (await dsh.get('/api/steer/signal')).body.needing
      await dsh.restart(signal)
      assert.deepEqual((await dsh.get('/api/steer/signal')).body, { signal: 'waiting', needing: before + 1 })
      assert.equal((await needs(session, 'undelivered')).detail, 'Remember me')
      const { state, on, text } = await receiptOf(session, sent)
      assert.deepEqual([state, on.kind, text], ['pending', 'idle', 'Remember me'])
      assert.equal((await receiptOf(session, withdrawn)).state, 'withdrawn')
      await post(session, 'resend', { id: sent.id })
      await until('it to be read', async () => (await receiptOf(session, sent)).state === 'read')
      await finishes(session, TOOL_STEPS + 2)
      assert.deepEqual(session.requests.at(-1).said, [TASK, 'Remember me'])
    })
  }
})

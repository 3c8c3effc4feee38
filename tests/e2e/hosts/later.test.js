// Every other test runs on the simulated later host too. That proves something only while its changes hold.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { everyHost, onEachHost, openPage, until } from '../../rig/index.ts'
import { conversation } from '../edit-resend/versions.js'
import { rowsOf } from '../steer/steer.js'

const later = everyHost.filter(({ isLater }) => isLater)

onEachHost('the simulation', { plugins: ['pause', 'steer'], probe: true, hosts: later }, (dsh) => {
  test('a plugin has no root, no admit, no stateOf and no events at once', async () => {
    const session = await conversation(dsh, ['A'])
    await assert.rejects(
      dsh.evaluate((ctx) => void ctx.root),
      /root/,
    )
    await assert.rejects(
      dsh.evaluate((ctx) => ctx.get('connection').admit({ headers: {} })),
      /without inject/,
    )
    const gone = (ctx, id) => {
      const { events, snapshotEvents } = ctx.get('sessions').get(id)
      return [events, snapshotEvents, ctx.get('sessionProjections').stateOf].map((member) => typeof member)
    }
    assert.deepEqual(await dsh.evaluate(gone, session.id), ['undefined', 'undefined', 'undefined'])
  })

  test('the server admits each caller, and passes on the peer', async () => {
    const addRoute = (ctx) => {
      const handler = (_, response, peer) => response.end(peer.principal.kind)
      ctx.get('webServer').register({ kind: 'exact', path: '/peer', handler })
    }
    await dsh.evaluate(addRoute)
    assert.deepEqual(await dsh.get('/peer'), { status: 200, body: 'owner' })
    assert.equal((await dsh.fetch('/peer', { headers: { cookie: '' } })).status, 401)
  })

  test('a step that is stopped before it starts returns what it claimed', async () => {
    const session = await dsh.newSession()
    const stopBeforeTheStep = (ctx, id) =>
      void ctx.on('agent/pre-step', ({ agent }, next) => {
        if (agent.id === id) agent.cancel({ kind: 'user' }, { keepInbox: true })
        return next()
      })
    await dsh.evaluate(stopBeforeTheStep, session.id)
    await session.prompt('Claimed')
    await until('the turn to end', async () => (await session.events()).some(({ type }) => type === 'turn/end'))
    const queue = (ctx, id) =>
      ctx
        .get('agents')
        .get(id)
        .inbox.nextTurn.map(({ content }) => content[0].text)
    assert.deepEqual(await dsh.evaluate(queue, session.id), ['Claimed'])
  })

  test('each entry of a slot is wrapped, and Pause still comes before Send', async () => {
    const page = await openPage(dsh, { session: await conversation(dsh, ['A']) })
    const pause = await page.locator('[data-slot-item] > .bridle-pause-button').boundingBox()
    const send = await page.getByRole('button', { name: /^Send/ }).boundingBox()
    assert.ok(pause.x < send.x && send.x - pause.x < 60, `Pause is at ${pause.x}, and Send at ${send.x}`)
  })

  test('a message from a chat app is a person’s, and a side conversation is not listed', async () => {
    const session = await conversation(dsh, ['A'])
    await session.command('/pause-all')
    const sendFromChat = (ctx, id) => {
      const content = [{ type: 'text', text: 'From a phone' }]
      ctx
        .get('agents')
        .get(id)
        .followup({ id: 'chat', role: 'user', content, source: { kind: 'im' } })
    }
    await dsh.evaluate(sendFromChat, session.id)
    const { pause } = (await dsh.get(`/api/pause/session?sessionId=${session.id}`)).body
    assert.deepEqual(
      pause.waiting.map(({ text }) => text),
      ['From a phone'],
    )

    // This host refuses that origin in a log, so only its list is made to give it.
    const listAsSide = (ctx) => {
      const controller = ctx.get('sessionController')
      const list = controller.list.bind(controller)
      const stored = (sessionId, origin) => ({ sessionId, origin, updatedAt: Date.now(), blank: false })
      controller.list = async (...args) => ({
        items: [...(await list(...args)).items, stored('aside', 'side'), stored('ordinary')],
      })
    }
    await dsh.evaluate(listAsSide)
    const listed = (await rowsOf(dsh)).map(({ sessionId }) => sessionId)
    assert.deepEqual([listed.includes('ordinary'), listed.includes('aside')], [true, false])
  })
})

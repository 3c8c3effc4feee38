import assert from 'node:assert/strict'
import { test } from 'node:test'
import { gate, onEachHost, until } from '../../rig/index.ts'
import { beginWindow, endWindow, statusOf, WAKE_NOTICE, withWindow } from './window.js'

onEachHost('a hundred held sessions', withWindow(['work-window']), (dsh) => {
  test('all wake after a restart, a few at a time', async () => {
    await beginWindow(dsh)
    const sessions = []
    while (sessions.length < 100) {
      sessions.push(await dsh.newSession())
      await sessions.at(-1).prompt(`Task ${sessions.length}`)
    }
    await until('all to be held', async () => (await statusOf(dsh)).heldCount === 100)
    await dsh.restart()
    const replies = gate()
    dsh.model.script(() => replies.opened)
    await endWindow(dsh)
    await sessions[0].request(1)
    assert.ok((await statusOf(dsh)).held.length > 50, 'most still wait when the first runs')
    replies.open()
    for (const [index, session] of sessions.entries()) {
      assert.deepEqual((await session.request(1)).said, [WAKE_NOTICE, `Task ${index + 1}`])
    }
    await until('all to finish', async () => (await dsh.sessions()).every(({ running }) => !running))
    assert.equal(dsh.model.requests.length, 100)
  })
})

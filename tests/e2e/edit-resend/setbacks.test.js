// What an edit leaves when something goes wrong on its way.

import assert from 'node:assert/strict'
import { globSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { gate, onEachHost, until } from '../../rig/index.ts'
import { queueOf } from '../holding/queue.js'
import { pausedTask, pauseOf, reaches, waitingIn } from '../pause/pause.js'
import { post, receiptsOf, send } from '../steer/steer.js'
import { finishes, goalPhases, succeed, TASK } from '../task.js'
import { crashAt } from './crash.js'
import {
  apply,
  conversation,
  edit,
  find,
  outlineOf,
  reroll,
  stateOf,
  switchTo,
  watchSidebar,
  wish,
} from './versions.js'

onEachHost('an edit that meets a setback', { plugins: ['edit-resend', 'pause', 'steer'], probe: true }, (dsh) => {
  test('killed just before the old session is archived, it is still paused', async () => {
    const sidebar = await watchSidebar(dsh)
    const paused = await pausedTask(dsh)
    await dsh.evaluate(crashAt, ['workspaceRegistry', 'archiveSession', 'before'])
    await assert.rejects(edit(paused, TASK, 'Edited'))
    await dsh.restart('SIGKILL')
    await stateOf(paused)
    const [shown, ...others] = (await sidebar()).map((id) => dsh.session(id))
    await reaches(shown, 'paused')
    assert.deepEqual([others, await waitingIn(shown), shown.requests], [[], ['Edited'], []])
  })

  test('stopped between its claim and its step, the text is offered and never runs by itself', async () => {
    const original = await conversation(dsh, ['A', 'B'])
    const stopOnce = (ctx) => {
      const stop = ctx.on('agent/pre-step', ({ agent }, next) => {
        stop()
        agent.cancel(Object.freeze({ kind: 'user' }), { keepInbox: true })
        return next()
      })
    }
    await dsh.evaluate(stopOnce)
    const version = await edit(original, 'B', 'Abandoned')
    await until('the offer', async () => (await stateOf(version)).unsent.length === 1)
    await version.ask('C')
    await dsh.restart()
    assert.deepEqual((await version.ask('D')).said, ['A', 'C', 'D'])
    const [{ sessionId, operation, text }] = (await stateOf(version)).unsent
    const sent = await apply(dsh.session(sessionId), operation)
    await finishes(sent, 1)
    assert.deepEqual([text, sent.requests[0].said, (await stateOf(sent)).unsent], ['Abandoned', ['A', 'Abandoned'], []])
  })

  for (const file of ['moves', 'versions.lock']) {
    test(`with ${file} unwritable it fails, and the task and its goal go on`, async (t) => {
      const sidebar = await watchSidebar(dsh)
      const folder = join(dsh.home.path, 'storages', 'dsh-bridle-edit-resend')
      const aim = await conversation(dsh, ['Before'])
      const round = gate()
      aim.script(() => (aim.requests.length === 2 ? round.opened : aim.requests.length === 4 && gate().opened))
      await succeed(aim, '/goal Keep going')
      await aim.request(2)

      const path = join(folder, file)
      mkdirSync(folder, { recursive: true })
      rmSync(path, { recursive: true, force: true })
      if (file === 'moves') writeFileSync(path, '')
      else mkdirSync(path)
      t.after(() => rmSync(path, { recursive: true }))
      const operation = { action: 'edit', ...(await find(aim, 'Before')), text: 'After' }
      const { status, body } = await wish(aim, { kind: 'apply', operation }, true)
      assert.deepEqual([status, body.code], [500, 'store-io'])
      assert.equal(aim.requests[1].aborted, false)
      round.open()
      await aim.request(4)
      assert.deepEqual([await goalPhases(aim), (await sidebar()).length], [['active'], 1])
      await aim.cancel()
    })
  }

  test('under /pause-all, a new version has the standing that the old one had', async () => {
    const [held, freed] = [await conversation(dsh, ['A']), await conversation(dsh, ['A'])]
    await succeed(held, '/pause-all')
    await held.prompt('Queued')
    await succeed(freed, '/resume')
    const [stillHeld, stillFree] = [await edit(held, 'A', 'B'), await edit(freed, 'A', 'B')]
    await finishes(stillFree, 1)
    assert.deepEqual(await waitingIn(stillHeld), ['B', 'Queued'])
    await succeed(stillFree, '/resume-all')
    await finishes(stillHeld, 2)
    assert.equal((await pauseOf(stillHeld)).state, 'off')
  })

  test('a steer that was not delivered shows in the new version, and can be sent from there', async () => {
    const original = await conversation(dsh, ['A'])
    const refuseOnce = (ctx) => {
      const stop = ctx.on('agent/pre-step', async () => {
        stop()
        return { kind: 'reject' }
      })
    }
    await dsh.evaluate(refuseOnce)
    const { id } = await send(original, 'Refused')
    await original.idle()
    const version = await reroll(original)
    const shown = (await receiptsOf(version)).map(({ text, state }) => [text, state])
    assert.deepEqual(shown, [['Refused', 'failed']])
    await post(version, 'resend', { id })
    await finishes(version, 2)
    assert.deepEqual(version.requests[1].said, ['A', 'Refused'])
  })

  test('messages that were to be sent again stay with their version', async () => {
    const original = await conversation(dsh, ['A', 'B', 'C'])
    dsh.model.script(({ said }) => said.at(-1) === 'Slow' && gate().opened)
    const version = await edit(original, 'A', 'Slow', { cascade: 'preserve' })
    await version.request(1)
    await version.cancel()
    await version.idle()
    const first = await switchTo(version, 1)
    assert.deepEqual((await first.ask('D')).said, ['A', 'B', 'C', 'D'])
    const second = await switchTo(first, 2)
    assert.deepEqual([await queueOf(second), await second.isRunning()], [['B', 'C'], false])
  })

  test('a deleted version leaves the pager, and if it was the visible one another takes its place', async () => {
    const sidebar = await watchSidebar(dsh)
    const first = await conversation(dsh, ['A'])
    await first.call('rename', { title: 'Mine' })
    const versions = [first]
    while (versions.length < 4) versions.push(await reroll(versions.at(-1)))
    await dsh.stop()
    for (const { logFile, id } of [versions[1], versions[3]]) renameSync(dirname(logFile), join(dsh.home.user, id))
    await dsh.start()
    const shown = dsh.session(await until('a version to show', async () => (await sidebar())[0]))
    await until('the pager', async () => (await stateOf(shown)).pagers[0]?.versions.length === 2)
    const rows = (await outlineOf(shown)).versions.map(({ current, deleted }) => (current ? 'current' : deleted))
    assert.deepEqual(rows, [false, true, 'current', true])
    assert.equal((await shown.events()).findLast(({ type }) => type === 'session/title').data.title, 'Mine')
  })

  test('paging back and forth leaves no pile of logs, and the title outlives a restart', async () => {
    const logs = () => globSync(join(dsh.home.path, 'sessions', '*', '*')).length
    const original = await conversation(dsh, ['A'])
    await original.call('rename', { title: 'Kept' })
    let session = await reroll(original)
    const before = logs()
    for (let count = 0; count < 8; count++) session = await switchTo(session, 1 + (count % 2))
    await until('the spare copies to go', () => logs() <= before + 2)
    await dsh.restart()
    const listed = (await dsh.sessions()).find(({ sessionId }) => sessionId === session.id)
    assert.equal(listed.projections.values.title, 'Kept')
    assert.deepEqual((await session.ask('B')).said, ['A', 'B'])
  })
})

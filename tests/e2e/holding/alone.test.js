// The plugins that hold nothing still keep the messages that they send.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { gate, onEachHost, until } from '../../rig/index.ts'
import { conversation, edit } from '../edit-resend/versions.js'
import { useTool } from '../snippets/use-tool.js'
import { post, receiptsOf, send } from '../steer/steer.js'
import { finishes, startTask, succeed, TASK, TOOL_STEPS } from '../task.js'
import { queueOf, setDiskFull } from './queue.js'

async function goesOn(session, said) {
  await session.prompt('Go on')
  await until('the queue to run', () => session.requests.at(-1).said.includes('Go on'))
  assert.deepEqual(session.requests.at(-1).said, [...said, 'Go on'])
}

onEachHost('snippets alone', { plugins: ['snippets'], probe: true }, (dsh) => {
  test('a snippet that is sent to a busy session outlives a shutdown, and a typed message is left to DSH', async () => {
    await useTool(dsh, 'snippet_save', { name: 'next', text: 'Run the tests' })
    const [session, other] = [await startTask(dsh), await startTask(dsh)]
    await succeed(session, '/snip send next')
    await other.prompt('Typed')
    await dsh.restart()
    assert.deepEqual([await queueOf(session), await queueOf(other)], [['Run the tests'], []])
    await goesOn(session, [TASK, 'Run the tests'])
  })
})

onEachHost('edit-resend alone', { plugins: ['edit-resend'], probe: true }, (dsh) => {
  test('the messages behind an edit outlive a shutdown', async () => {
    const original = await conversation(dsh, ['A', 'B', 'C'])
    dsh.model.script(({ said }) => said.at(-1) === 'Edited' && gate().opened)
    const version = await edit(original, 'A', 'Edited', { cascade: 'preserve' })
    await version.request(1)
    await dsh.restart()
    assert.deepEqual(await queueOf(version), ['B', 'C'])
    await goesOn(version, ['Edited', 'B', 'C'])
  })
})

onEachHost('steer alone', { plugins: ['steer'], probe: true }, (dsh) => {
  test('on a full disk a message is refused, never arrives, and can be sent again', async () => {
    const [busy, idle] = [await startTask(dsh), await conversation(dsh, ['Hello'])]
    await setDiskFull(dsh, true)
    for (const [session, mode] of [
      [busy, 'steer'],
      [busy, 'queue'],
      [busy, 'interrupt'],
      [idle, 'steer'],
    ]) {
      const { status, body } = await post(session, 'message', { text: 'Refused', mode, requestId: mode })
      assert.deepEqual([status, body.code], [507, 'not-saved'])
      assert.deepEqual([await receiptsOf(session), await queueOf(session)], [[], []])
    }
    await setDiskFull(dsh, false)
    assert.equal((await post(busy, 'message', { text: 'Accepted', requestId: 'steer' })).status, 200)
    busy.finishStep()
    await finishes(busy, TOOL_STEPS + 1)
    assert.deepEqual([busy.requests.at(-1).said, idle.requests.length], [[TASK, 'Accepted'], 1])
  })

  test('a message that a failed turn had taken waits again', async () => {
    const session = await conversation(dsh, ['Hello'])
    const failOnce = (ctx, id) => {
      const stop = ctx.on('agent/pre-step', ({ agent }, next) => {
        if (agent.id !== id) return next()
        stop()
        throw new Error('broken for this test')
      })
    }
    await dsh.evaluate(failOnce, session.id)
    const receipt = await send(session, 'Taken')
    await session.idle()
    assert.deepEqual(await queueOf(session), ['Taken'])
    await post(session, 'resend', { id: receipt.id })
    await finishes(session, 2)
    assert.deepEqual(session.requests[1].said, ['Hello', 'Taken'])
  })
})

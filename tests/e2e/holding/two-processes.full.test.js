import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Dsh, onEachHost, until } from '../../rig/index.ts'
import { conversation } from '../edit-resend/versions.js'
import { faultsIn } from '../session-log/dsh-log.js'
import { finishes, succeed } from '../task.js'
import { beginWindow, endWindow, isHeld, statusOf, withWindow } from '../work-window/window.js'

onEachHost('two DSH processes on one home', withWindow(['pause', 'work-window']), (dsh) => {
  async function startSecond(t) {
    const second = new Dsh(dsh.host, dsh.options, dsh)
    t.after(() => second.stop('SIGKILL'))
    await second.start()
    return second
  }

  async function heldPrompt() {
    const session = await conversation(dsh, ['Before'])
    await beginWindow(dsh)
    await session.prompt('Held')
    await isHeld(session, 1)
    return session
  }

  test('the second leaves held work to the first, and says so, and /pause-all says that it is there', async (t) => {
    const session = await heldPrompt()
    const second = await startSecond(t)
    await until('it to say so', () => /another DSH on this home has 1 held/.test(second.process.output))
    const { held, warnings } = await statusOf(second)
    assert.deepEqual([held, warnings.map((text) => /^Another DSH/.test(text))], [[], [true]])
    assert.match(await succeed(session, '/pause-all'), /Do not close DSH yet: Another DSH is running/)
    await succeed(session, '/resume-all')

    await Promise.all([endWindow(second), endWindow(dsh)])
    await finishes(session, 2)
    await until('it to see that nothing is held', async () => (await statusOf(second)).warnings.length === 0)
    await second.stop()
    await dsh.restart()
    assert.deepEqual([session.requests.length, faultsIn(dsh)], [2, []])
  })

  test('the second takes over when the first closes', async (t) => {
    const session = await heldPrompt()
    const second = await startSecond(t)
    await dsh.stop()
    await isHeld(second.session(session.id), 1)
    await endWindow(second)
    await finishes(second.session(session.id), 2)
    await second.stop()
    assert.deepEqual(faultsIn(dsh), [])
  })
})

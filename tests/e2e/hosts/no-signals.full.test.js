// The way that the rig stops a host on Windows, tried on any system.

import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { everyHost, onEachHost } from '../../rig/index.ts'
import { pausedTask, reaches, waitingIn } from '../pause/pause.js'
import { finishes, succeed, TASK, TOOL_STEPS } from '../task.js'

const options = { plugins: ['pause'], probe: true, env: { BRIDLE_NO_SIGNALS: '1' }, hosts: everyHost }

/** Runs in the host. Node gives a listener the signal's number only when the system has sent one. */
function recordShutdown(ctx, path) {
  const note = (line) => process.getBuiltinModule('node:fs').appendFileSync(path, `${line}\n`)
  process.prependListener('SIGTERM', (_, number) => note(number ? 'a signal' : 'no signal'))
  ctx.effect(() => () => note('plugins disposed of'))
}

onEachHost('a stop without signals', options, (dsh) => {
  test("it is DSH's own clean shutdown, and paused work goes on after it", async () => {
    const record = join(dsh.home.user, 'shutdown')
    await dsh.evaluate(recordShutdown, record)
    const session = await pausedTask(dsh)
    await session.prompt('Queued')

    assert.equal(await dsh.process.stop(), 0)
    assert.equal(readFileSync(record, 'utf8'), 'no signal\nplugins disposed of\n')

    await dsh.start()
    await reaches(session, 'paused')
    assert.deepEqual(await waitingIn(session), ['Queued'])
    await succeed(session, '/resume')
    await finishes(session, TOOL_STEPS + 2)
    assert.deepEqual(session.requests.at(-1).said, [TASK, 'Queued'])
  })
})

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Dsh, hosts, until } from '../../rig/index.ts'
import { withWindow } from './window.js'

const HOUR_MS = 3_600_000

for (const host of hosts) {
  test(`a headless run waits, says until when, and fails if it is stopped, on DSH ${host.version}`, async (t) => {
    const options = withWindow(['work-window'], { confirmDuringPause: true })
    const dsh = new Dsh(host, { ...options, clockAheadMs: options.clockAheadMs + HOUR_MS })
    t.after(() => dsh.close())
    await dsh.home.install(host, ['work-window'], 'headless')
    dsh.configure({}, 'headless')
    async function waitingRun() {
      const run = await dsh.run(['--profile', 'headless', 'Say hello'])
      await until('it to wait', () => /Work goes on at \d\d:00/.test(run.output) || !run.isRunning)
      assert.ok(run.isRunning, run.output)
      return run
    }

    const stopped = await waitingRun()
    assert.notEqual(await stopped.stop('SIGTERM'), 0)
    assert.match(stopped.output, /the task is not done/)

    const patient = await waitingRun()
    assert.equal(dsh.model.requests.length, 0)
    await patient.setClockAhead(options.clockAheadMs + 2 * HOUR_MS)
    assert.equal(await patient.exited, 0, patient.output)
    assert.match(patient.output, /Re: Say hello/)
  })
}

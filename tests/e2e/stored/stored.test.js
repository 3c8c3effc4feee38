// `v1` has a sample of all that the first release stores, and each other folder of what a feature added.
// Later releases must open them as they are.

import assert from 'node:assert/strict'
import { cpSync, globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { ALL_PLUGINS, Dsh, everyHost } from '../../rig/index.ts'
import { encodeRows, writeLog } from '../../rig/log-file.ts'
import { outlineOf, stateOf } from '../edit-resend/versions.js'
import { reaches } from '../pause/pause.js'
import { needs, receiptOf } from '../steer/steer.js'
import { finishes, succeed } from '../task.js'
import { statusOf } from '../work-window/window.js'

function restore(sample, { path, workspace }) {
  cpSync(join(sample, 'home'), path, { recursive: true })
  for (const file of globSync(join(sample, 'logs', '*'))) {
    const [header, ...events] = readFileSync(file, 'utf8')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line))
    const project = `--${workspace.replace(/^\//, '').replace(/[/\\:]+/g, '-')}--`
    const log = encodeRows([{ ...header, cwd: workspace }, ...events])
    writeLog(join(path, 'sessions', project, header.id, 'session.jsonl.zstd'), log)
  }
}

for (const host of everyHost) {
  test(`what version 1 stored opens whole, on DSH ${host.version}`, async (t) => {
    const dsh = new Dsh(host, { plugins: ALL_PLUGINS, config: { 'work-window': { wakeNotice: 'Awake' } } })
    t.after(() => dsh.close())
    restore(join(import.meta.dirname, 'v1'), dsh.home)
    restore(join(import.meta.dirname, 'outages'), dsh.home)
    restore(join(import.meta.dirname, 'steer'), dsh.home)
    await dsh.start()
    assert.deepEqual((await needs(dsh.session('refused'), 'failed')).activity, { kind: 'failed', cause: 'Bad request' })
    const [held, paused] = [dsh.session('held'), dsh.session('paused')]

    await finishes(held, 1)
    assert.deepEqual(held.requests[0].said, ['C', 'Awake', 'Held'])
    assert.equal((await statusOf(dsh, 'at=2028-01-03T02:00:00Z')).holiday, '样例')
    assert.match(await succeed(held, '/snip 问候'), /Hello there/)

    const { versions } = await outlineOf(paused)
    assert.deepEqual(
      versions.map(({ change }) => change?.after),
      [undefined, 'B'],
    )
    const { unsent } = (await dsh.get('/api/edit-resend/state?sessionId=paused')).body
    assert.deepEqual(
      unsent.map(({ operation }) => operation.text),
      ['Unsent', 'Cut off'],
    )

    await succeed(held, '/resume-all')
    assert.deepEqual((await dsh.session('failed').request(1)).said, ['D'])
    await reaches(dsh.session('given-up'), 'off')
    await reaches(paused, 'paused')
    assert.equal((await receiptOf(paused, { id: 'request-1' })).state, 'pending')
    await succeed(paused, '/resume')
    await finishes(paused, 1)
    assert.deepEqual(paused.requests[0].said, ['B', 'Queued'])
    assert.doesNotMatch(dsh.process.output, /dsh-bridle/)
  })

  test(`what a crash left is taken up, on DSH ${host.version}`, async (t) => {
    const config = { 'work-window': { noSuchKey: true } }
    const dsh = new Dsh(host, { plugins: ALL_PLUGINS, config })
    t.after(() => dsh.close())
    restore(join(import.meta.dirname, 'crash'), dsh.home)
    await dsh.start()
    // With a mistake in the config, the schedule is the last good one. It pauses at 01:00, but for the skipped day.
    const stateOn = async (day) => (await statusOf(dsh, `at=2028-01-0${day}T01:30:00Z`)).state
    assert.deepEqual([await stateOn(4), await stateOn(5)], ['working', 'paused'])

    const [swept, after] = [dsh.session('swept'), dsh.session('after')]
    await dsh.reconfigure({ config: {} }, () => swept.requests.length > 0)
    const [, wakeNotice, lostCommands, message] = swept.requests[0].said
    assert.match(wakeNotice, /\p{Script=Han}/u)
    assert.deepEqual([lostCommands.includes('"make watch"'), message], [true, 'Swept'])

    assert.equal((await stateOf(dsh.session('before'))).movedTo, 'after')
    await reaches(after, 'paused')
    await succeed(after, '/resume')
    assert.equal((await after.request(1)).said.at(-1), 'Committed')
  })
}

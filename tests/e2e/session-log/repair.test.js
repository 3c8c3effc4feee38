import assert from 'node:assert/strict'
import { appendFileSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { hosts, onEachHost } from '../../rig/index.ts'
import { readRows, writeLog } from '../../rig/log-file.ts'
import { finishes, startTask, TASK, TOOL_STEPS } from '../task.js'
import { derivedMessages, dshLog } from './dsh-log.js'
import { MENDABLE, UNMENDABLE } from './faults.js'

onEachHost('dsh-log repair', { probe: true }, (dsh) => {
  let original

  /** Stores a damaged copy of the original under a new id. */
  function plant(name, make) {
    const id = name.replaceAll(' ', '-')
    const rows = JSON.parse(JSON.stringify(original.rows).replaceAll(original.id, id))
    const file = original.file.replace(original.id, id)
    writeLog(file, make(rows))
    return { id, file, bytes: readFileSync(file) }
  }

  /** What the host does with the session. One that works must have its history whole. */
  async function trial(id) {
    if (!(await derivedMessages(dsh, id).catch(() => false))) return 'refuses'
    const { said, entries } = await dsh.session(id).ask('Again')
    if (dsh.model.faults.splice(0).length > 0) return 'fails'
    assert.deepEqual(
      said.filter((text) => [TASK, 'Second', 'Again'].includes(text)),
      [TASK, 'Second', 'Again'],
      id,
    )
    assert.equal(entries.filter(({ kind }) => kind === 'call').length, TOOL_STEPS, id)
    assert.deepEqual(
      entries.filter(({ kind }) => kind === 'assistant').map(({ text }) => text),
      [`Re: ${TASK}`, 'Re: Second'],
      id,
    )
    return 'works'
  }

  /** Tries the fault as it is, and then mended. Each gets its own copy, since a host may change what it opens. */
  async function tryFault(name, make, expected) {
    const before = plant(`${name} before`, make)
    const { verdict } = dshLog(dsh, 'check', before.file).output
    assert.equal(await trial(before.id), expected, name)
    // One bad file can fail a host's listing of every session.
    if (expected === 'refuses') rmSync(dirname(before.file), { recursive: true })

    const after = plant(`${name} after`, make)
    const { status, output } = dshLog(dsh, 'repair', after.id, '--write')
    assert.deepEqual([status, output.outcome], [0, 'mended'], `${name}: ${JSON.stringify(output.remaining)}`)
    assert.deepEqual(readFileSync(output.backup), after.bytes)
    assert.equal(await trial(after.id), 'works', name)
    return verdict
  }

  test('each kind of fault gets the host’s verdict, and once mended opens and takes a prompt', async () => {
    const session = await startTask(dsh)
    session.finishStep()
    await finishes(session, TOOL_STEPS + 1)
    await session.ask('Second')
    await dsh.restart()
    original = { id: session.id, file: session.logFile, rows: readRows(session.logFile) }

    for (const [name, fault] of Object.entries(MENDABLE)) {
      const expected = dsh.isOld ? fault.old : fault.new
      const verdict = await tryFault(name, fault.make, expected)
      assert.equal(verdict, expected === 'refuses' ? 'refused' : 'opens_with_faults', name)
    }
  })

  test('what would take guessing is refused and left alone, and still shown', async () => {
    for (const [code, make] of Object.entries(UNMENDABLE)) {
      const { id, file, bytes } = plant(code, make)
      const { status, output } = dshLog(dsh, 'repair', id, '--write')
      assert.deepEqual([status, output.outcome, output.remaining[0].code], [1, 'refused', code])
      assert.deepEqual(readFileSync(file), bytes)
      assert.ok(dshLog(dsh, 'show', id).output.entries.some(({ text }) => text === 'Re: Second'))
      assert.equal(await trial(id), 'refuses')
      rmSync(dirname(file), { recursive: true })
    }
  })

  test('a session that the host has open is not touched', { skip: dsh.isOld && 'this host has no lock' }, async () => {
    const session = await dsh.newSession()
    await session.ask('Hello')
    await dsh.evaluate((ctx, id) => ctx.get('sessions').flush(ctx.get('sessions').get(id)), session.id)
    appendFileSync(session.logFile, Buffer.alloc(8))
    const { status, output } = dshLog(dsh, 'repair', session.id, '--write')
    assert.deepEqual([status, output.code], [1, 'locked'])
    assert.ok(output.error.includes(join(dirname(session.logFile), 'session.lock')))
  })

  if (dsh.isOld && hosts.length > 1) {
    test('a mended format-0 log migrates', async () => {
      await dsh.moveTo(hosts[1])
      for (const [name, { make, old, upgrade = old === 'works' ? 'works' : 'refuses' }] of Object.entries(MENDABLE)) {
        await tryFault(`${name} on upgrade`, make, upgrade)
      }
    })
  }
})

import assert from 'node:assert/strict'
import { appendFileSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { Dsh, gate, hosts, isOld, onEachHost, until } from '../../rig/index.ts'
import { readRows, writeLog } from '../../rig/log-file.ts'
import { finishes, startTask, TASK, TOOL_STEPS, todo } from '../task.js'
import { derivedMessages, dshLog, flush } from './dsh-log.js'
import { MENDABLE, UNMENDABLE } from './faults.js'

onEachHost('dsh-log repair', { probe: true }, (dsh) => {
  const hasLock = !dsh.host.version.startsWith('0.1.0-')
  const newHost = hosts.find((host) => !isOld(host))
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

  /** Tries a fault as it is, and gives the verdict of `dsh-log`. */
  async function tryDamaged(name, make, expected) {
    const { id, file } = plant(`${name} before`, make)
    const { verdict } = dshLog(dsh, 'check', file).output
    assert.equal(await trial(id), expected, name)
    // One bad file can fail a host's listing of every session.
    if (expected === 'refuses') rmSync(dirname(file), { recursive: true })
    return verdict
  }

  /** Mends a fresh copy of each fault while DSH is closed, as a person would, and tries them all. */
  async function tryMended(suffix) {
    await dsh.stop()
    const ids = Object.entries(MENDABLE).map(([name, { make, unknownType }]) => {
      const { id, file, bytes } = plant(`${name} ${suffix}`, make)
      const flags = unknownType && original.format === 4 ? ['--skip-event', unknownType] : []
      if (flags.length > 0) {
        assert.equal(dshLog(dsh, 'repair', id, '--write').status, 1)
        assert.deepEqual(readFileSync(file), bytes)
      }
      assert.deepEqual(readFileSync(mend(id, ...flags).backup), bytes)
      return id
    })
    await dsh.start()
    for (const id of ids) assert.equal(await trial(id), 'works', id)
  }

  function mend(id, ...flags) {
    const { status, output } = dshLog(dsh, 'repair', id, '--write', ...flags)
    assert.deepEqual([status, output.outcome], [0, 'mended'], `${id}: ${JSON.stringify(output)}`)
    return output
  }

  test('each kind of fault gets the host’s verdict, and once mended opens and takes a prompt', async () => {
    const session = await startTask(dsh)
    session.finishStep()
    await finishes(session, TOOL_STEPS + 1)
    await session.ask('Second')
    await dsh.restart()
    const rows = readRows(session.logFile)
    original = { id: session.id, file: session.logFile, rows, format: rows[0].version }

    for (const [name, fault] of Object.entries(MENDABLE)) {
      const expected = dsh.isOld ? fault.old : fault.new
      const verdict = await tryDamaged(name, fault.make, expected)
      if (fault.unknownType && original.format === 4) assert.equal(verdict, 'unknown', name)
      else assert.equal(verdict, expected === 'refuses' ? 'refused' : 'opens_with_faults', name)
    }
    await tryMended('after')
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

  test('a session that the host has open is mended only once that host is closed', async (t) => {
    const elsewhere = new Dsh(dsh.host)
    t.after(() => elsewhere.close())
    await elsewhere.start()
    const session = await dsh.newSession()
    await session.ask('Hello')
    await dsh.restart()
    await derivedMessages(dsh, session.id)
    await flush(session)
    appendFileSync(session.logFile, Buffer.alloc(8))
    const damaged = readFileSync(session.logFile)

    const { status, output } = dshLog(dsh, 'repair', session.id, '--write')
    const seesLock = hasLock && process.platform !== 'win32'
    assert.deepEqual([status, output.code], [1, seesLock ? 'locked' : 'dsh_running'])
    const holder = seesLock ? join(dirname(session.logFile), 'session.lock') : `process ${dsh.process.pid}:`
    assert.ok(output.error.includes(holder), output.error)
    assert.deepEqual(readFileSync(session.logFile), damaged)

    await dsh.stop()
    mend(session.id)
    assert.ok(elsewhere.process.isRunning, 'a DSH on another home is no obstacle')
    await dsh.start()
    assert.deepEqual((await session.ask('Again')).said, ['Hello', 'Again'])
  })

  /** Sessions that two processes wrote, each with the prompts that the model must have seen. */
  const writtenTwice = new Map()

  /** Starts a second DSH on the same home, and gives its view of the session. */
  async function openInSecondDsh(t, session) {
    const second = new Dsh(dsh.host, dsh.options, dsh)
    t.after(() => second.stop('SIGKILL'))
    await flush(session)
    await second.start()
    await derivedMessages(second, session.id)
    return second.session(session.id)
  }

  /** Closes DSH, mends the log, and sends one more prompt. */
  async function mendAndGoOn(session, signal, prompts) {
    await flush(session)
    await dsh.stop(signal)
    assert.equal(dshLog(dsh, 'check', session.id).output.verdict, 'refused')
    mend(session.id)
    await dsh.start()
    await askAfter(session, prompts, 'Again')
    writtenTwice.set(session, [...prompts, 'Again'])
  }

  async function askAfter(session, prompts, prompt) {
    await session.prompt(prompt)
    await until(`the model to read "${prompt}"`, () => session.requests.at(-1).said.includes(prompt))
    await session.idle()
    assert.deepEqual(session.requests.at(-1).said, [...prompts, prompt])
  }

  if (!hasLock) {
    test('a waiting prompt survives a second DSH that was opened and closed', async (t) => {
      const session = await startTask(dsh)
      await session.prompt('Waiting')
      const second = await openInSecondDsh(t, session)
      await second.dsh.stop()
      session.finishStep()
      await finishes(session, TOOL_STEPS + 2)
      await mendAndGoOn(session, 'SIGTERM', [TASK, 'Waiting'])
    })

    test('it survives too when the first DSH crashes before running it', async (t) => {
      const session = await startTask(dsh)
      await session.prompt('Waiting')
      const second = await openInSecondDsh(t, session)
      await second.dsh.stop()
      await session.prompt('Later')
      await mendAndGoOn(session, 'SIGKILL', [TASK, 'Waiting', 'Later'])
    })

    test('two turns that ran at once in two processes are both kept', async (t) => {
      const session = await dsh.newSession()
      await session.ask('Hello')
      const views = [session, await openInSecondDsh(t, session)]
      const replies = views.map(() => gate())
      for (const [index, view] of views.entries()) {
        const reply = { text: ['One ', 'two ', 'three'], calls: [todo(index)], finishAfter: replies[index].opened }
        view.script(({ results }) => results.length === 0 && reply)
        await view.prompt(`From ${index}`)
        await until('the reply to start', async () => JSON.stringify(await view.events()).includes('three'))
        await flush(view)
      }
      for (const [index, view] of views.entries()) {
        replies[index].open()
        await view.idle()
        await flush(view)
      }
      await views[1].dsh.stop()
      await mendAndGoOn(session, 'SIGTERM', ['Hello', 'From 0', 'From 1'])
    })
  }

  if (!hasLock && newHost) {
    test('a mended format-0 log migrates', async () => {
      await dsh.moveTo(newHost)
      for (const [name, { make, old, upgrade = old === 'works' ? 'works' : 'refuses' }] of Object.entries(MENDABLE)) {
        await tryDamaged(`${name} on upgrade`, make, upgrade)
      }
      await tryMended('mended on upgrade')
      for (const [session, prompts] of writtenTwice) await askAfter(session, prompts, 'After the upgrade')
    })
  }
})

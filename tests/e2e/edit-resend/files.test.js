// What edits, paging and crashes do to the workspace.

import assert from 'node:assert/strict'
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { bash, gate, onEachHost, until } from '../../rig/index.ts'
import { fileList, filesOf, notices, playWork, putFiles, redo, restore, setFiles, working, write } from './files.js'
import { apply, find, outlineOf, stateOf, switchTo, watchSidebar } from './versions.js'

/** Plays a prompt only the first time that it is sent, so that a retry shows the files as it found them. */
function playOnce(dsh, plays) {
  const once = (step) => {
    let isPlayed = false
    return async () => {
      if (isPlayed) return undefined
      isPlayed = true
      return typeof step === 'function' ? step() : step
    }
  }
  playWork(dsh, Object.fromEntries(Object.entries(plays).map(([prompt, steps]) => [prompt, steps.map(once)])))
}

const isWindows = process.platform === 'win32'
const storeOf = (dsh) => join(dsh.home.path, 'storages', 'dsh-bridle-edit-resend', 'checkpoints')
const before = async (session, excerpt) => ({ kind: 'before', messageId: (await find(session, excerpt)).messageId })

onEachHost('the files of a version', { plugins: ['edit-resend'], probe: true }, (dsh) => {
  test('a restore covers commands, subagents and ignored files, leaves a person’s change, and can be undone', async () => {
    const start = { '.gitignore': '*.env\n', 'a.txt': 'old\r\n', 'gone.txt': 'gone', 'mine.txt': 'old' }
    setFiles(dsh, start)
    const subagent = { name: 'subagent', input: { description: 'Help', prompt: 'Help out', run_in_background: false } }
    playOnce(dsh, {
      First: ['echo 1 > first.txt'],
      Work: [
        'echo new | tee a.txt mine.txt; rm gone.txt; mkdir 目录; echo 2 > 目录/b',
        write('key.env', 'K'),
        subagent,
      ],
      'Help out': [write('helper.txt', 'H')],
    })
    const session = await working(dsh, ['First', 'Work'])
    await until('the subagent', () => 'helper.txt' in filesOf(dsh))
    await until('all to rest', async () => (await dsh.sessions()).every(({ running }) => !running))
    putFiles(dsh, { 'mine.txt': 'by hand', 'notes.txt': 'by hand' })
    const worked = filesOf(dsh)

    const { version, restored, skipped, gaps } = await redo(session, { files: 'restore', confirmed: true })
    assert.deepEqual(restored, ['a.txt', 'gone.txt', 'helper.txt', 'key.env', '目录/b'])
    assert.deepEqual([skipped, gaps], [[{ path: 'mine.txt', reason: 'changedSince' }], []])
    assert.deepEqual(filesOf(dsh), { ...start, 'first.txt': '1\n', 'mine.txt': 'by hand', 'notes.txt': 'by hand' })
    assert.deepEqual(notices(version.requests[0]), [])
    if (!isWindows) assert.equal(statSync(storeOf(dsh)).mode & 0o777, 0o700)

    await restore(version, { kind: 'undo', id: (await stateOf(version)).files.lastRestore.id })
    assert.deepEqual(filesOf(dsh), worked)
  })

  test('kept files are told in one line, once, and to a script only if it asks', async () => {
    setFiles(dsh, {})
    // Windows allows no quote or line break in a name.
    const [name, quoted] = isWindows ? ['a b', '"a b"'] : ['a "b"\nc', '"a \\"b\\"\\nc"']
    playOnce(dsh, { Kept: [write(name, '1')], Quiet: ['touch quiet'] })
    const { version } = await redo(await working(dsh, ['Kept']), { files: 'keep' })
    const [line, ...more] = notices(version.requests[0])
    assert.deepEqual([JSON.parse(`"${line}"`).split(': ')[1], more], [`${quoted}.`, []])
    assert.equal(notices(await version.ask('Next')).length, 1)

    const quiet = await redo(await working(dsh, ['Quiet']), {})
    assert.deepEqual([notices(quiet.version.requests[0]), quiet.restored], [[], undefined])
    assert.deepEqual(Object.keys(filesOf(dsh)).sort(), [name, 'quiet'])
    assert.equal((await redo(quiet.version, { files: 'delete' })).status, 400)
  })

  test('paging touches no file, and each version’s files can be brought, also after a restart', async () => {
    setFiles(dsh, { a: '0' })
    let run = 0
    playWork(dsh, { Page: [() => `printf ${++run} | tee a v${run}`] })
    const { version } = await redo(await working(dsh, ['Page']), { files: 'restore' })
    const first = await switchTo(version, 1)
    await dsh.restart()
    assert.deepEqual([filesOf(dsh), (await stateOf(first)).files.elsewhere], [{ a: '2', v2: '2' }, 3])
    await restore(first, { kind: 'own' })
    assert.deepEqual([filesOf(dsh), (await stateOf(first)).files.elsewhere], [{ a: '1', v1: '1' }, 0])

    // A prompt that does not come from the page is asked nothing, and the model is told.
    const second = await switchTo(first, 2)
    assert.match(notices(await second.ask('Go on'))[0], /a.*v1.*v2/)
    assert.equal((await stateOf(second)).files.elsewhere, 0)
  })

  test('a long turn rewinds to before a step: both, the talk alone, or the files alone', async () => {
    setFiles(dsh, {})
    playOnce(dsh, { Long: ['touch 1', 'touch 2', 'touch 3'] })
    const session = await working(dsh, ['Long'])
    const { steps } = (await outlineOf(session)).turns[0]
    const { name, input } = bash('touch 2')
    assert.deepEqual([steps[1].excerpt, steps[1].files], [`${name} ${input.command}`, 1])
    const names = () => Object.keys(filesOf(dsh)).sort()

    await restore(session, { kind: 'before', messageId: steps[2].messageId })
    const told = await session.ask('Files only')
    assert.deepEqual([names(), told.results.length, notices(told).length], [['1', '2'], 3, 1])

    const operation = { action: 'rewind', messageId: steps[1].messageId }
    const request = { sessionId: session.id, intent: { kind: 'apply', operation }, files: 'restore' }
    const both = dsh.session((await dsh.post('/api/edit-resend/move', request)).body.sessionId)
    assert.deepEqual([names(), both.requests], [['1'], []])
    const next = await both.ask('Both')
    assert.deepEqual([next.said.slice(-2), next.results.length, notices(next)], [['Long', 'Both'], 1, []])

    const talk = await apply(both, { action: 'rewind', messageId: steps[0].messageId })
    assert.deepEqual([(await talk.ask('Talk')).results, names()], [[], ['1']])
  })

  test('a restore is refused while another agent works there, and stops its own', async () => {
    setFiles(dsh, {})
    const slow = gate()
    playOnce(dsh, { Ours: ['touch ours; sleep 100; touch late'], Theirs: ['touch theirs', () => slow.opened] })
    const [theirs, ours] = [await working(dsh, []), await working(dsh, [])]
    await theirs.prompt('Theirs')
    await theirs.request(2)
    await ours.prompt('Ours')
    await until('the command', () => 'ours' in filesOf(dsh))

    const refused = await redo(ours, { files: 'restore', confirmed: true })
    assert.deepEqual([refused.status, refused.code, await ours.isRunning()], [409, 'folder-in-use', true])
    slow.open()
    await theirs.idle()
    assert.deepEqual((await redo(ours, { files: 'restore', confirmed: true })).restored, ['ours'])
    assert.deepEqual(filesOf(dsh), { theirs: '' })
  })

  test('killed in the middle of a restore, the next start completes it', async () => {
    const start = Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`f${1000 + at}`, `old ${at}`]))
    setFiles(dsh, start)
    playOnce(dsh, { Many: ['for f in f*; do echo new > $f; done; touch z'] })
    const sidebar = await watchSidebar(dsh)
    const session = await working(dsh, ['Many'])
    const restores = join(storeOf(dsh), 'restores')
    const hasBegun = () => existsSync(restores) && readdirSync(restores).some((name) => name.endsWith('.begun'))
    let isOver = false
    const request = { sessionId: session.id, action: 'reroll', files: 'restore' }
    const answered = Promise.allSettled([dsh.post('/edit-resend', request)]).then(() => {
      isOver = true
    })
    while (!isOver && !hasBegun()) await new Promise(setImmediate)
    await dsh.restart('SIGKILL')
    await answered

    await stateOf(session)
    const [shown, ...others] = (await sidebar()).map((id) => dsh.session(id))
    const { elsewhere, lastRestore } = (await stateOf(shown)).files
    assert.deepEqual([filesOf(dsh), others, elsewhere, lastRestore.restored], [start, [], 0, 301])
  })

  test('a store that cannot be written fails no turn, and a later restore says what is not covered', async () => {
    setFiles(dsh, {})
    playOnce(dsh, { Early: ['touch early'], Unseen: ['touch unseen'], Later: ['touch later'] })
    const session = await working(dsh, ['Early'])
    const lock = join(storeOf(dsh), 'store.lock')
    renameSync(lock, `${lock}.away`)
    mkdirSync(lock)
    assert.equal((await session.ask('Unseen')).results.length, 2)
    rmSync(lock, { recursive: true })
    writeFileSync(lock, '')
    await session.ask('Later')
    const { rows, gaps } = await fileList(session, await before(session, 'Early'))
    assert.deepEqual([rows.map(({ name }) => name), gaps.length > 0], [['early', 'later'], true])
  })

  test('with checkpoints off nothing is captured, and that is said', async () => {
    setFiles(dsh, {})
    playOnce(dsh, { On: ['touch on'], Off: ['touch off'] })
    const session = await working(dsh, ['On'])
    dsh.configure({ config: { 'edit-resend': { checkpoints: 'no' } } })
    await dsh.restart()
    await session.ask('Off')
    const never = await working(dsh, ['Off'])
    const codes = async (of, excerpt) => (await fileList(of, await before(of, excerpt))).gaps.map(({ code }) => code)
    assert.deepEqual(await codes(session, 'On'), ['off'])
    assert.deepEqual(
      (await redo(session, { action: 'retry', turn: 1, cascade: 'truncate', files: 'restore' })).restored,
      ['on'],
    )
    playOnce(dsh, { Never: ['touch never'] })
    await never.ask('Never')
    assert.deepEqual(await codes(never, 'Never'), ['not-recorded'])
  })
})

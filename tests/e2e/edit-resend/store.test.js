import assert from 'node:assert/strict'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { onEachHost, until } from '../../rig/index.ts'
import { finishes } from '../task.js'
import { crashAt } from './crash.js'
import { apply, conversation, edit, find, outlineOf, stateOf, switchTo, watchSidebar, wish } from './versions.js'

/** The host's services that an edit calls, in order. DSH is killed just before or just after one. */
const CRASH_POINTS = [
  ['agents', 'create', 'before'],
  ['sessions', 'flush', 'after'],
  ['workspaceRegistry', 'archiveSession', 'before'],
  ['workspaceRegistry', 'archiveSession', 'after'],
]

onEachHost('the store of versions', { plugins: ['edit-resend'], probe: true }, (dsh) => {
  for (const point of CRASH_POINTS) {
    test(`killed ${point[2]} ${point[1]}, one conversation is visible and the text is not lost`, async () => {
      const sidebar = await watchSidebar(dsh)
      const original = await conversation(dsh, ['A', 'B'])
      const operation = { action: 'edit', ...(await find(original, 'B')), text: 'Typed' }
      await dsh.evaluate((ctx, id) => ctx.get('sessions').flush(ctx.get('sessions').get(id)), original.id)
      await dsh.evaluate(crashAt, point)
      await assert.rejects(wish(original, { kind: 'apply', operation }))
      await dsh.restart('SIGKILL')

      const { unsent } = await stateOf(original)
      const [id, ...others] = await sidebar()
      assert.deepEqual(others, [])
      assert.equal(unsent.length, id === original.id ? 1 : 0)
      const session = id === original.id ? await apply(original, unsent[0].operation) : dsh.session(id)
      await session.prompt('Next')
      await until('the next turn', () => session.requests.at(-1)?.said.includes('Next'))
      assert.deepEqual(session.requests.at(-1).said, ['A', 'Typed', 'Next'])
      assert.deepEqual((await stateOf(session)).unsent, [])
      await session.idle()
    })
  }

  test('a store that is cut short is kept and reported', async () => {
    const edited = await edit(await conversation(dsh, ['A']), 'A', 'B')
    await finishes(edited, 1)
    const file = join(dsh.home.path, 'storages', 'dsh-bridle-edit-resend', 'versions.jsonl')
    const damaged = readFileSync(file).subarray(0, -20)
    writeFileSync(file, damaged)
    const again = await edit(edited, 'B', 'C')
    await finishes(again, 1)
    const { damagedFiles } = await stateOf(again)
    assert.deepEqual(
      damagedFiles.map((path) => readFileSync(path)),
      [damaged],
    )
    assert.ok(dsh.process.output.includes(damagedFiles[0]))
  })

  test('versions of dsh-edit-resend are imported from both places, and its files are left alone', async () => {
    const left = []
    for (const base of [dsh.home.path, dsh.home.workspace]) {
      const parent = await conversation(dsh, ['A', 'Old'])
      const atSeq = (await parent.events()).find(({ type }) => type === 'turn/end').seq
      const child = dsh.session((await parent.call('fork', { atSeq })).sessionId)
      await child.ask('New')
      await dsh.call('workspace', 'archiveSession', { sessionId: parent.id })
      const effect = {
        operation: 'edit',
        cascade: 'truncate',
        targetTurn: 2,
        targetEventSeq: 9999,
        targetBlockIndex: 0,
        blockKind: 'user',
        before: 'Old',
        after: 'New',
        id: child.id,
      }
      const text = JSON.stringify({ [child.id]: { effect, inverseSessionId: parent.id, time: Date.now() } }, null, 2)
      const file = join(base, 'storages', 'dsh-edit-resend', 'versions.json')
      mkdirSync(join(file, '..'), { recursive: true })
      writeFileSync(file, text)
      left.push({ child, file, text })
    }
    await dsh.restart()
    for (const { child, file, text } of left) {
      const { pagers } = await stateOf(child)
      assert.deepEqual(
        pagers.map(({ messageId, at }) => [messageId, at]),
        [[(await find(child, 'New')).messageId, 1]],
      )
      assert.deepEqual((await (await switchTo(child, 1)).ask('More')).said, ['A', 'Old', 'More'])
      assert.equal(readFileSync(file, 'utf8'), text)
    }
  })

  test('/edit-resend keeps its shapes', async () => {
    const original = await conversation(dsh, ['A', 'B'])
    const timeline = async ({ id }) => (await dsh.get(`/edit-resend?sessionId=${id}`)).body
    const { messages, retryableTurns } = await timeline(original)
    assert.deepEqual(
      retryableTurns.map(({ turn, preview }) => [turn, preview]),
      [
        [1, 'A'],
        [2, 'B'],
      ],
    )
    const { eventSeq, blockIndex, key, kind } = messages[0]
    assert.deepEqual([key, kind], [`${eventSeq}:0`, 'user'])

    const post = (body) => dsh.post('/edit-resend', { sessionId: original.id, ...body })
    assert.equal((await post({ action: 'retry', turn: 1 })).status, 400)
    assert.equal((await post({ action: 'retry', turn: 9, cascade: 'truncate' })).status, 409)
    assert.equal((await post({ action: 'reroll', sessionId: 'nobody' })).status, 409)
    const { body } = await post({ action: 'edit', eventSeq, blockIndex, text: 'Z', cascade: 'preserve' })
    assert.deepEqual(body, { sessionId: body.sessionId, queuedTurns: 2 })
    const edited = dsh.session(body.sessionId)
    await finishes(edited, 2)
    const { versions, undoStack, redoSessionIds } = await timeline(edited)
    assert.deepEqual([undoStack, redoSessionIds], [[original.id], []])
    assert.deepEqual(
      versions.map(({ depth, current, after }) => [depth, current, after]),
      [
        [0, false, undefined],
        [1, true, 'Z'],
      ],
    )
    assert.equal((await outlineOf(edited)).versions.length, 2)
  })
})

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { gate, onEachHost } from '../../rig/index.ts'
import { finishes, startTask, succeed, TASK, TOOL_STEPS, todo } from '../task.js'
import { apply, conversation, edit, find, outlineOf, reroll, spoken, switchTo, watchSidebar, wish } from './versions.js'

onEachHost('edit, reroll and retry', { plugins: ['edit-resend'], probe: true }, (dsh) => {
  test('an edit makes exactly one request, and leaves no queue behind, also after a restart', async () => {
    const [original, single] = [await conversation(dsh, ['A', 'B']), await conversation(dsh, ['A'])]
    const before = await original.events()
    const [edited, first] = [await edit(original, 'B', 'C'), await edit(single, 'A', 'Z')]
    await Promise.all([finishes(edited, 1), finishes(first, 1)])
    assert.deepEqual([spoken(edited.requests[0]), spoken(first.requests[0])], [['A', 'Re: A', 'C'], ['Z']])

    await dsh.restart()
    await edited.ask('D')
    assert.deepEqual(
      edited.requests.map(({ said }) => said),
      [
        ['A', 'C'],
        ['A', 'C', 'D'],
      ],
    )
    assert.deepEqual((await first.ask('Y')).said, ['Z', 'Y'])
    assert.deepEqual((await original.events()).slice(0, before.length), before)
  })

  test('preserve runs the later prompts again, unchanged text resends, and an empty edit is refused', async () => {
    const original = await conversation(dsh, ['A', 'B', 'C'])
    const empty = await wish(original, {
      kind: 'apply',
      operation: { action: 'edit', ...(await find(original, 'A')), text: ' \n' },
    })
    assert.deepEqual([empty.status, empty.body.code], [400, 'empty-edit'])
    const preserved = await edit(original, 'A', 'A', { cascade: 'preserve' })
    await finishes(preserved, 3)
    assert.deepEqual(
      preserved.requests.map(({ said }) => said.join('')),
      ['A', 'AB', 'ABC'],
    )
    const retried = await apply(preserved, { action: 'retry', messageId: (await find(preserved, 'B')).messageId })
    await finishes(retried, 1)
    assert.deepEqual(retried.requests[0].said, ['A', 'B'])
  })

  test('a response and its reasoning can be edited after a cancelled turn, and /compact then succeeds', async () => {
    const original = await dsh.newSession()
    const long = 'word '.repeat(3000)
    original.script(({ said }) => (said.length === 1 ? gate().opened : { reasoning: 'Hmm', text: long }))
    await original.prompt('A')
    await original.request(1)
    await original.cancel()
    await original.idle()
    await original.ask('B')

    const thought = await edit(original, 'Hmm', 'Aha')
    const edited = await edit(thought, 'word', `Edited ${long}`)
    assert.deepEqual(
      (await outlineOf(edited)).turns.at(-1).texts.map(({ excerpt }) => excerpt.slice(0, 6)),
      ['B', 'Aha', 'Edited'],
    )
    assert.equal(spoken(await edited.ask('C')).at(-2), `Edited ${long}`)
    assert.deepEqual([thought.requests.length, edited.requests.length], [0, 1])
    edited.script(() => ({ text: 'A summary' }))
    await succeed(edited, '/compact')
  })

  test('editing while the reply streams aborts it, and moves the queue', async () => {
    const original = await dsh.newSession()
    original.script(() => ({ text: 'Half', finishAfter: gate().opened }))
    await original.prompt('Slow')
    await original.request(1)
    await original.prompt('Queued')
    const edited = await edit(original, 'Slow', 'Quick')
    await finishes(edited, 2)
    assert.deepEqual(spoken(edited.requests[1]), ['Quick', 'Re: Quick', 'Queued'])
    await finishes(original, 1)
    assert.equal(original.requests[0].aborted, true)
  })

  test('a reroll replays the turn’s steer inside the turn', async () => {
    const original = await startTask(dsh)
    await original.prompt('Use tabs', 'steer')
    original.finishStep()
    await finishes(original, TOOL_STEPS + 1)
    dsh.model.script(({ said, results }) => said[0] === TASK && results.length === 0 && { calls: [todo(1)] })
    const rerolled = await apply(original, { action: 'reroll' })
    await finishes(rerolled, 2)
    assert.deepEqual(
      rerolled.requests.map(({ said }) => said),
      [[TASK], [TASK, 'Use tabs']],
    )
    assert.equal((await rerolled.events()).filter(({ type }) => type === 'turn/start').length, 1)
  })

  test('five rerolls are one row and six versions, each of which can be continued', async () => {
    const sidebar = await watchSidebar(dsh)
    let take = 0
    dsh.model.script(({ said }) => said.at(-1) === 'Roll' && { text: `Take ${++take}` })
    let session = await conversation(dsh, ['Roll'])
    for (let count = 0; count < 5; count++) session = await reroll(session)
    for (const number of [1, 2, 3, 4, 5, 6]) {
      session = await switchTo(session, number)
      assert.deepEqual(spoken(await session.ask('More')), ['Roll', `Take ${number}`, 'More'])
      assert.deepEqual(await sidebar(), [session.id])
    }
    assert.equal((await outlineOf(session)).versions.length, 6)
  })

  test('a version stays whole while another is continued, and the host’s own fork is untouched', async () => {
    const original = await conversation(dsh, ['A'])
    const sidebar = await watchSidebar(dsh)
    const fork = dsh.session((await original.call('fork')).sessionId)
    const second = await edit(original, 'A', '1')
    await finishes(second, 1)
    for (const text of '2345') await second.ask(text)
    const first = await switchTo(second, 1)
    assert.deepEqual((await first.ask('B')).said, ['A', 'B'])
    const back = await switchTo(first, 2)
    assert.equal((await back.ask('6')).said.join(''), '123456')
    assert.deepEqual((await sidebar()).toSorted(), [fork.id, back.id].toSorted())
    assert.deepEqual((await outlineOf(fork)).versions, [])
    assert.deepEqual((await fork.ask('F')).said, ['A', 'F'])
  })

  test('a version that is running outlives the plugin', async () => {
    const slow = gate()
    const original = await conversation(dsh, ['A'])
    dsh.model.script(({ said }) => said[0] === 'Slowly' && { text: 'Done', finishAfter: slow.opened })
    const edited = await edit(original, 'A', 'Slowly')
    await edited.request(1)
    await dsh.reconfigure({ disabled: ['edit-resend'] }, async () => !(await outlineOf(edited)).turns)
    slow.open()
    await edited.idle()
    assert.deepEqual(spoken(await edited.ask('B')), ['Slowly', 'Done', 'B'])
  })
})

import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { bash, gate, onEachHost, until } from '../../rig/index.ts'
import { finishes, goalPhases, succeed } from '../task.js'
import { IMAGE, WITH_VISION } from './image.js'
import { apply, conversation, edit, find, reroll, switchTo, wish } from './versions.js'

onEachHost('what a new version carries over', { plugins: ['edit-resend'], probe: true, patch: WITH_VISION }, (dsh) => {
  const listed = async ({ id }) => (await dsh.sessions()).find(({ sessionId }) => sessionId === id)

  test('the title, the workspace, the preset and the pin', async () => {
    const original = await conversation(dsh, ['A', 'B'], { agentPreset: 'minimal' })
    await original.call('rename', { title: '我的标题' })
    await dsh.evaluate((ctx, id) => ctx.get('workspaceRegistry').pinSession?.(id), original.id)
    const edited = await edit(original, 'A', 'Z')
    await finishes(edited, 1)
    assert.deepEqual(edited.requests[0].tools, original.requests[0].tools)
    assert.equal((await listed(edited)).projections.values.title, '我的标题')
    const [inWorkspace, isPinned] = await dsh.evaluate((ctx, id) => {
      const registry = ctx.get('workspaceRegistry')
      return [registry.list()[0].sessionIds.includes(id), registry.pinnedSessionIds?.includes(id) ?? null]
    }, edited.id)
    assert.deepEqual([inWorkspace, isPinned], [true, dsh.isOld ? null : true])
  })

  test('Read Only, which was set after the turn', async () => {
    const original = await conversation(dsh, ['Write it'])
    await succeed(original, '/permission read-only')
    const write = { name: 'write', input: { file_path: 'forbidden.txt', content: 'x' } }
    dsh.model.script(({ said, results }) => said[0] === 'Write it' && results.length === 0 && { calls: [write] })
    const rerolled = await apply(original, { action: 'reroll' })
    await finishes(rerolled, 2)
    assert.match(await succeed(rerolled, '/permission'), /current preset read-only/)
    assert.equal(existsSync(join(dsh.home.workspace, 'forbidden.txt')), false)
  })

  test('images, unless they are removed', async () => {
    const images = ({ entries }) => entries.filter(({ kind }) => kind === 'image').length
    const original = await conversation(dsh, [[IMAGE, { type: 'text', text: 'Look' }], 'And?'])
    const later = await edit(original, 'And?', 'So?')
    await finishes(later, 1)
    const edited = await edit(later, 'Look', 'See')
    await finishes(edited, 1)
    const bare = await edit(edited, 'See', 'Imagine', { remove: [0] })
    await finishes(bare, 1)
    assert.deepEqual(
      [later, edited, bare].map(({ requests }) => images(requests[0])),
      [1, 1, 0],
    )
    assert.equal(edited.requests[0].said.at(-1), 'See')
  })

  test('an image is refused, in the host’s words, once the model takes only text', async () => {
    const session = await conversation(dsh, [[IMAGE, { type: 'text', text: 'Look' }]])
    const textOnly = (ctx) => {
      const value = async () => ({ inputModalities: ['text'] })
      Object.defineProperty(ctx.get('llm'), 'resolveModelInfo', { value, configurable: true })
    }
    await dsh.evaluate(textOnly)
    const { body } = await wish(session, { kind: 'apply', operation: { action: 'reroll' } })
    const typed = await session.prompt([IMAGE]).catch(String)
    await dsh.evaluate((ctx) => void delete ctx.get('llm').resolveModelInfo)
    assert.match(body.error, /does not support image input/)
    assert.ok(typed.includes(JSON.stringify(body.error)), typed)
  })

  test('a mention still gives the model that session, and the old versions are named as such', async () => {
    const mentioned = await conversation(dsh, ['The password is swordfish'])
    const address = `dsh-session:${Buffer.from(JSON.stringify(mentioned.id)).toString('base64url')}`
    const original = await conversation(dsh, [`Read @[Notes](${address})`])
    await original.call('rename', { title: 'Reading' })
    const edited = await edit(await reroll(original), 'Read', 'Summarise @Notes')
    await finishes(edited, 1)
    const hasIt = ({ requests }) => JSON.stringify(requests[0].entries).includes('swordfish')
    assert.deepEqual([hasIt(edited), hasIt(original)], [true, true])

    const offered = async (ctx, id) =>
      (await ctx.get('sessionReferenceResolver').listCandidates(ctx.get('agents').get(id), 'Reading')).map(
        (it) => it.label,
      )
    const labels = async () => (await dsh.evaluate(offered, mentioned.id)).toSorted().join()
    await until('the titles', async () => (await labels()) === 'Reading,[v1] Reading,[v2] Reading')
  })

  test('plan mode as the person last chose it, which looking at another version does not change', async () => {
    const isPlanning = async (session) =>
      (await session.events()).findLast(({ type }) => type === 'plan/mode').data.active
    const original = await dsh.newSession()
    await succeed(original, '/plan')
    await original.ask('A')
    const planning = await reroll(original)
    await succeed(planning, '/plan off')
    const doing = await reroll(planning)
    const first = await switchTo(doing, 1)
    assert.deepEqual([await isPlanning(first), await isPlanning(await switchTo(first, 3))], [true, false])
  })

  test('a goal from before the cut goes on, and a later one or a job is asked about', async () => {
    const original = await conversation(dsh, ['A'])
    const round = gate()
    dsh.model.script(({ said }) => said.at(-1).includes('Ship it') && { text: 'Working', finishAfter: round.opened })
    await succeed(original, '/goal Ship it')
    await original.request(2)
    const operation = { action: 'edit', ...(await find(original, 'A')), text: 'Z' }
    const asked = await wish(original, { kind: 'apply', operation })
    assert.deepEqual(asked.body, { kind: 'ask', ends: [{ kind: 'goal', label: 'Ship it' }] })
    assert.equal(original.requests[1].aborted, false)

    await original.cancel()
    await original.idle()
    await original.ask('B')
    await succeed(original, '/goal resume')
    await original.request(4)
    const kept = await edit(original, 'B', 'C')
    assert.match((await kept.request(2)).said.at(-1), /Ship it/)
    assert.equal((await goalPhases(kept)).at(0), 'active')
    await kept.cancel()

    const working = await dsh.newSession()
    await succeed(working, '/permission danger-full-access')
    const job = bash('sleep 100')
    working.script(
      ({ results }) =>
        results.length === 0 && { calls: [{ ...job, input: { ...job.input, run_in_background: true } }] },
    )
    await working.ask('Start a job')
    const { body } = await wish(working, { kind: 'apply', operation: { action: 'reroll' } })
    assert.deepEqual(
      body.ends.map(({ kind }) => kind),
      ['job'],
    )
    await finishes(await apply(working, { action: 'reroll' }, true), 1)
    await finishes(working, 2)
  })

  test('a schedule is asked about', { skip: dsh.isOld && 'this host has no schedule tool' }, async () => {
    const session = await dsh.newSession()
    const input = { prompt: 'Water the plants', title: 'Plants', after_seconds: 3600 }
    session.script(({ results }) => results.length === 0 && { calls: [{ name: 'schedule_create', input }] })
    await session.ask('Remind me')
    const { body } = await wish(session, { kind: 'apply', operation: { action: 'reroll' } })
    assert.deepEqual(body.ends, [{ kind: 'schedule', label: 'Plants' }])
  })

  test('the model and effort that are chosen now', async () => {
    const [original, other] = [await conversation(dsh, ['A']), await dsh.newSession()]
    const choice = { provider: 'deepseek-official', model: 'deepseek-v4-pro', reasoningEffort: 'max' }
    await original.call('selectModel', choice)
    // This moves the host's default, which the new version must not follow.
    await other.call('selectModel', { ...choice, model: original.requests[0].model, reasoningEffort: 'low' })
    const retried = await reroll(original)
    const { model, body } = retried.requests[0]
    assert.deepEqual([model, body.reasoning_effort ?? body.output_config.effort], ['deepseek-v4-pro', 'max'])
    const picker = async () =>
      dsh.isOld
        ? (await retried.call('models')).current
        : (await listed(retried)).projections.values.modelSelection.next
    assert.deepEqual(await until('the picker', picker), choice)
  })
})

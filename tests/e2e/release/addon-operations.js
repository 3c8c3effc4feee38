// Runs on another platform's Node, from inside an unpacked bundle: NODE this.mjs PLUGIN FOLDER [ROLE].

import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { globSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { loadAddon } from '../../../plugins/kit/host/addon.ts'

const [script, plugin, folder, role] = process.argv.slice(1)
const open = loadAddon(plugin, assert.fail)
const header = { version: 4, id: 'old', createdAt: 0 }
const WRITES = 40

/** Runs `work` here, and at the same time in a second process. */
async function inTwoProcesses(work) {
  if (role) return work(role).then(() => process.exit())
  const [program, ...before] = [...JSON.parse(process.env.BRIDLE_CHILD_RUNNER), process.execPath]
  const exited = once(spawn(program, [...before, script, plugin, folder, 'second'], { stdio: 'inherit' }), 'exit')
  await work('first')
  assert.deepEqual(await exited, [0, null])
}

/** One step that changes files in many ways, its restore, and the undo of that. */
async function restoreFiles(store, sessionId) {
  const place = { sessionId, folder: join(folder, `${sessionId} 项目`) }
  const at = (name) => join(place.folder, name)
  const contents = () =>
    globSync('**', { cwd: place.folder })
      .sort()
      .map((name) => [name, statSync(at(name)).isFile() && readFileSync(at(name), 'latin1')])
  mkdirSync(at('深/层'), { recursive: true })
  const files = { '.gitignore': '/深/*.key\r\n', 'readme.md': 'a\r\n', '深/层/b': 'b\n', plain: 'c', '深/a.key': 'd' }
  for (const [name, text] of Object.entries(files)) writeFileSync(at(name), text)
  const before = contents()

  await store.beginStep({ ...place, anchor: 'm' })
  await store.announce({ sessionId, file: at('深/a.key') })
  renameSync(at('readme.md'), at('README.md'))
  for (const name of ['plain', '深/层']) rmSync(at(name), { recursive: true })
  mkdirSync(at('plain'))
  for (const name of ['plain/inner', '深/层', '深/a.key']) writeFileSync(at(name), 'new')
  await store.endStep(sessionId)
  const after = contents()

  const choice = { kind: 'restore', picked: [], left: [] }
  const [id, to, destination] = [`restore-${sessionId}`, `${sessionId}-2`, { kind: 'existing', version: 1 }]
  const edit = { id, time: 1, from: sessionId, to, destination, messages: [], files: { source: sessionId, choice } }
  const { skipped, gaps } = await store.applyFileChoice({ edit, kept: [], folder: place.folder })
  assert.deepEqual([skipped, gaps, contents()], [[], [], before])
  await store.tidy()
  await store.restoreFiles({ query: { place, target: { kind: 'undo', id } }, id: `undo-${id}` })
  assert.deepEqual(contents(), after)
}

const OPERATIONS = {
  async snippets() {
    const snippets = open('snippets', { config: { snippetsDir: join('~', '片 段') }, home: folder })
    const call = (tool, input) => snippets.call({ tool: `snippet_${tool}`, input })
    await inTwoProcesses(async (who) => {
      for (let n = 0; n < WRITES; n++) await call('save', { name: `${who}-${n}`, text: 'C:\\ÉTÉ 夏' })
    })
    assert.equal(await call('count', {}), `${2 * WRITES} snippets.`)
    writeFileSync(join(folder, '片 段', 'snippets.jsonl'), '\ufeff{"name":"手写","text":"ÉTÉ"}\r\n', 'utf16le')
    assert.match(await call('search', { query: 'été' }), /手写/)
    assert.match(await call('delete', { name: '手写' }), /ÉTÉ/)
  },

  async pause() {
    const all = open('pauseAll', folder)
    await inTwoProcesses(async () => {
      all.start()
      all.free('freed')
      for (let n = 0; n < WRITES; n++) await all.save().then(() => open('pauseAll', folder))
    })
    const reopened = open('pauseAll', folder)
    assert.deepEqual([await reopened.problem(), reopened.holds('other'), reopened.holds('freed')], [null, true, false])

    const flags = { running: false, goalArmed: false, archived: false, waitsInPlace: false }
    const now = { events: [], around: { installed: ['p'], holding: [], subagents: [], ...flags } }
    const [mark] = open('hold', header).handle({ now, input: { type: 'request', holder: 'p' } })
    assert.match(mark.id, /"p":"armed"/)
  },

  async steer() {
    const steer = open('steer', null)
    steer.open({ header, events: [] })
    const [{ target, message }] = steer.send({ sessionId: 'old', text: '你好', requestId: 'r' })
    const data = { target, start: 0, inserted: [message] }
    steer.handleEvents({ sessionId: 'old', events: [{ type: 'agent/inbox/spliced', seq: 0, time: 1, data }] })
    const { state, text } = steer.receipt({ sessionId: 'old', id: 'r' })
    assert.deepEqual([state, text], ['pending', '你好'])
    assert.throws(() => steer.send({ sessionId: 'old', text: ' ', requestId: 'b' }), { code: 'blank-text' })
  },

  async 'work-window'() {
    const heldList = join(folder, 'held.json')
    const now = Date.parse('2026-03-02T10:00:00+08:00')
    const reopen = () =>
      open('window', { config: { preset: 'deepseek-peak' }, cacheFolder: folder, folder, writer: randomUUID(), now })
    const window = reopen()
    await inTwoProcesses(async (who) => {
      const place = { folder: join(folder, 'processes'), name: who }
      await open('presence', place).others()
      for (let n = 0; n < WRITES; n++) {
        await window.remember({ sessionId: `${who}-${n}`, owner: who, now })
        await window.restore(place)
        const model = { provider: 'deepseek', name: 'deepseek-v4-flash' }
        const event = { kind: 'used', sentAt: now, model, usage: { inputTokens: 1_000_000 }, isAside: false }
        window.meter({ sessionId: who, event, now })
        await window.saveSpend(now)
      }
    })
    assert.equal(JSON.parse(readFileSync(heldList)).sessions.length, 2 * WRITES)

    const statusOf = (it) => it.status({ at: null, reader: { language: 'en' }, now })
    assert.equal(statusOf(reopen()).costs.today.cost, `${2 * WRITES}`)
    assert.equal(statusOf(window).nextChangeAt, '2026-03-02T04:00:00Z')
    const body = JSON.stringify({ code: 0, holiday: { '03-02': { holiday: true, name: '测试' } } })
    const [request] = window.dueDownloads(now)
    await window.finishDownload({ request, reply: { kind: 'answered', status: 200, body }, now })
    assert.equal(statusOf(reopen()).holiday, '测试')
  },

  async 'edit-resend'() {
    const store = open('versions', folder)
    const said = { id: 'm', role: 'user', source: { kind: 'user' }, content: [{ type: 'text', text: '诗' }] }
    const events = [
      { type: 'turn/start', data: { turn: 1 } },
      { type: 'step/start', data: { turn: 1, step: 1 } },
      { type: 'user/message', data: said, surfaceOp: 'append' },
    ].map((event, seq) => ({ ...event, seq, time: 1 }))
    const present = { header, events }
    async function begin(id) {
      const request = store.readRequest({
        sessionId: 'old',
        intent: { kind: 'apply', operation: { action: 'reroll' } },
      })
      const idle = { working: false, background: [], holds: { armed: [], latched: [] }, goal: false }
      const { edit } = await store.plan({ request, present, id, time: 2, from: 'old', to: id, ...idle })
      return store.begin(edit)
    }
    await inTwoProcesses(async (who) => {
      for (let n = 0; n < WRITES; n++) {
        const id = `${who}-${n}`
        for (let step = await begin(id); step.action; ) step = await store.advance({ id, event: 'done' })
      }
      await restoreFiles(store, who)
      await begin(who)
    })
    assert.equal((await store.outline({ log: present, deleted: [] })).versions.length, 2 * WRITES + 1)
    // Our own edit is locked, and the one whose process has ended is not.
    const interrupted = await open('versions', folder).interrupted([])
    assert.deepEqual(
      interrupted.map(({ edit }) => edit.id),
      ['second'],
    )
  },
}

await OPERATIONS[plugin]()

// What an update does, while the addon is loaded.
rmSync(join(script, '..', 'native'), { recursive: true })
console.log(`${plugin} works on ${process.platform}-${process.arch}`)

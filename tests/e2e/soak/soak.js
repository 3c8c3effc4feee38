// Drives all five plugins at random on a real host. The seed fixes the choices, though not the timing.

import assert from 'node:assert/strict'
import { cpSync, globSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { ALL_PLUGINS, Dsh, hosts, setup, until } from '../../rig/index.ts'
import { memory } from '../../rig/measure.ts'
import { randomNumbers } from '../../rig/random.ts'
import { visibleSessions } from '../edit-resend/versions.js'
import { pauseOf } from '../pause/pause.js'
import { faultsIn } from '../session-log/dsh-log.js'
import { receiptsOf } from '../steer/steer.js'
import { todo } from '../task.js'
import { everySessionTakesAPrompt, uninstall } from '../together/everything.js'
import { PRICES } from '../work-window/money.js'
import { statusOf, withWindow } from '../work-window/window.js'
import { changeWindow, OPERATIONS, resend, resume, toggle, togglePauseAll } from './operations.js'
import { Record } from './record.js'
import { Spending } from './spending.js'
import { Workspace } from './workspace.js'

const CONVERSATIONS = 4
/** The conversations are finished and checked after this many operations, so that logs stay short. */
const ROUND = 250
/** A request that was stopped may still be on its way to the model. */
const IN_TRANSIT_MS = 500
const PROBES = {
  pause: 'pause/status',
  steer: 'steer/signal',
  'work-window': 'work-window/status',
  'edit-resend': 'edit-resend/state',
}

export class Soak {
  records = []
  counts = {
    operations: 0,
    kills: 0,
    editsCutOff: 0,
    outages: 0,
    messages: 0,
    resent: 0,
    requests: 0,
    fileSteps: 0,
    restores: 0,
    restoresCutOff: 0,
    cappedTasks: 0,
    paidRequests: 0,
    capsReached: 0,
    memoryByRound: [],
  }
  isInWindow = false
  isAllPaused = false
  /** The one plugin that is switched off. */
  disabled
  failures = 0
  /** The replies that the next requests of the conversations get. */
  outages = []
  snippetsToSave = new Set()
  toDelegate = new Set()
  #savedSnippets = new Set()

  constructor(host, seed) {
    this.seed = Number(process.env.BRIDLE_SOAK_SEED ?? seed)
    this.random = randomNumbers(this.seed)
    this.dsh = new Dsh(host, withWindow(ALL_PLUGINS, { prices: PRICES }))
    this.workspace = new Workspace(this)
    this.spending = new Spending(this)
    const modelRandom = randomNumbers(this.seed + 1)
    this.dsh.model.script((request) => this.#reply(request, modelRandom))
  }

  /** Whether a new prompt would wait. */
  get isHeld() {
    return this.isInWindow || this.isAllPaused
  }

  async run({ operations, kills }) {
    try {
      while (this.counts.operations < operations || this.counts.kills < kills)
        await this.#round(Math.min(operations, ROUND))
      await this.#checkWhatIsStored()
    } catch (cause) {
      throw new Error(this.#keepEvidence(`BRIDLE_SOAK_SEED=${this.seed} failed: ${cause.message}`), { cause })
    }
    return this.counts
  }

  /** Gives the report. It is saved beside the logs too, since the runner prints it only after every other test. */
  #keepEvidence(headline) {
    const kept = join(setup.scratch, 'soak-failures', `${this.dsh.host.version}-${this.seed}`)
    rmSync(kept, { recursive: true, force: true })
    cpSync(join(this.dsh.home.path, 'sessions'), kept, { recursive: true })
    const trails = this.records.map(({ sessionIds, trail }) => `${sessionIds.join(' then ')}:\n  ${trail.join('')}`)
    const lines = [headline, JSON.stringify(this.counts), ...trails, `The logs are in ${kept}`, this.dsh.process.output]
    writeFileSync(join(kept, 'report.txt'), lines.join('\n'))
    return lines.join('\n')
  }

  async #round(length) {
    this.records = []
    while (this.records.length < CONVERSATIONS) this.records.push(new Record((await this.dsh.newSession()).id))
    for (const record of this.records) await this.sessionOf(record).ask('Hello')
    await this.workspace.beginRound()
    for (let done = 0; done < length; done++) {
      const [name, { run, isForAll, mayEndTask }] = this.#pickOperation()
      const record = this.pick(this.records)
      const touched = isForAll ? this.records : [record]
      for (const { trail } of touched) trail.push(`, ${name}`)
      for (const each of mayEndTask ? touched : []) each.mayEndUntil = Number.POSITIVE_INFINITY
      await run(this, record)
      for (const each of mayEndTask ? touched : []) each.mayEndUntil = performance.now() + IN_TRANSIT_MS
      await this.#look(record)
      for (const each of this.records) if (each.goalUntil <= this.counts.operations) await this.#clearGoal(each)
      this.counts.operations++
      for (const { violations } of [...this.records, this.spending]) assert.ifError(violations[0])
    }
    if (this.disabled) await toggle(this)
    await this.spending.end()
    if (this.isInWindow) await changeWindow(this)
    if (this.isAllPaused) await togglePauseAll(this, this.records[0])
    for (const record of this.records) await this.#finish(record)
    this.counts.memoryByRound.push(Math.round(await this.dsh.evaluate(memory)))
  }

  #pickOperation() {
    const possible = Object.entries(OPERATIONS).filter(([, { needs }]) => !needs || needs !== this.disabled)
    let left = this.random() * possible.reduce((sum, [, { weight }]) => sum + weight, 0)
    return possible.find(([, { weight }]) => {
      left -= weight
      return left < 0
    })
  }

  async #reply(request, random) {
    const { sessionId, said, entries, results } = request
    this.counts.requests++
    const special = this.workspace.reply(request) ?? (await this.spending.reply(request))
    if (special) return special
    // A new version may ask before the edit has answered with its id.
    const isIts = (record) => record.sessionIds.includes(sessionId) || said.some((text) => record.messages.has(text))
    const parentId = said[0]?.match(/Subtask of (\S+)/)?.[1]
    const record = parentId ? undefined : this.records.find(isIts)
    if (parentId) this.records.find(({ sessionIds }) => sessionIds.includes(parentId))?.takeSubagentRequest(request)
    record?.takeRequest(request)
    const outage = record && this.disabled !== 'pause' && this.outages.shift()
    if (outage) {
      this.counts.outages++
      record.takeOutage(request)
      return outage
    }
    for (const result of results) this.#savedSnippets.add(result.match(/^Saved (m\d+)/)?.[1])
    await sleep(random() * 150)
    if (this.failures > 0 && this.failures--) return { status: 400 }
    const name = said.find((text) => this.snippetsToSave.delete(text))
    if (name) return { calls: [{ name: 'snippet_save', input: { name, text: name } }] }
    if (said.some((text) => this.toDelegate.delete(text))) {
      const input = { description: 'Do the subtask', prompt: `Subtask of ${sessionId}` }
      return { calls: [{ name: 'subagent', input: { ...input, ...(this.dsh.isOld && { run_in_background: true }) } }] }
    }
    return random() < 0.5 ? { calls: [todo(entries.length)] } : { text: 'Done' }
  }

  /** Notes what a person would see of the conversation now. */
  async #look(record) {
    if (this.disabled === 'pause') return
    const { state, waiting } = await pauseOf(this.sessionOf(record))
    if (state === 'paused') record.allowances.set('pause', 0)
    for (const message of waiting.flatMap(({ text }) => record.messages.get(text) ?? [])) message.isJustTyped = false
  }

  async #clearGoal(record) {
    record.goalUntil = undefined
    await this.sessionOf(record).command('/goal clear')
  }

  /** `racing` is a call that the stop may cut off, and `whileDown` is run before the next start. */
  async restart(signal, racing, whileDown) {
    await this.dsh.stop(signal)
    await racing
    await whileDown?.()
    if (signal === 'SIGKILL') this.counts.kills++
    await this.dsh.start()
    if (this.disabled !== 'steer') for (const record of this.records) await this.receiptsOf(record)
  }

  async receiptsOf(record) {
    const receipts = await receiptsOf(this.sessionOf(record))
    for (const { text, state } of receipts)
      assert.ok(state !== 'withdrawn' || record.messages.get(text).isWithdrawn, `${text} was withdrawn by nobody`)
    return receipts
  }

  /** A message that is in an old version's history stays there, even if its request was cut off. */
  async settleOldVersion(record, session, kept) {
    const events = await session.events()
    const typed = events.filter(({ type, data }) => type === 'user/message' && data.source.kind === 'user')
    const texts = typed.map(({ data }) => data.content[0].text)
    const messagesOf = (texts) => texts.flatMap((text) => record.messages.get(text) ?? [])
    for (const message of messagesOf(texts)) message.isOwed = false
    // What the turn read after its prompt is sent again as a steer, even if it first came from the queue.
    const [, ...replayed] = texts.filter((text) => !kept.includes(text))
    for (const message of messagesOf(replayed)) message.keepsPlace = false
  }

  expectWindow() {
    for (const record of this.records) {
      const { allowances } = record
      record.hasRunNow &&= this.isInWindow
      const holds = this.isInWindow && this.disabled !== 'work-window' && !record.hasRunNow
      if (holds) allowances.set('window', allowances.get('window') ?? 1)
      else allowances.delete('window')
    }
  }

  async #finish(record) {
    this.failures = 0
    this.outages = []
    if (record.goalUntil) await this.#clearGoal(record)
    await resend(this, record)
    await resume(this, record)
    const session = this.sessionOf(record)
    // A request that was in flight may have failed since.
    await until(`${session.id} to finish`, async () => {
      const isIdle = !(await session.isRunning())
      if (!(await pauseOf(session)).outage) return isIdle
      await resume(this, record)
    })
    const last = this.newMessage(record, 'last')
    await session.prompt(last.text)
    await until(`${session.id} to take a prompt`, () => session.requests.at(-1)?.said.includes(last.text))
    await session.idle()
    await this.receiptsOf(record)
    assert.ifError(record.violations[0])
    assert.deepEqual(record.outstanding(), [], `lost in ${record.sessionIds.join(' then ')}`)
    const visible = await visibleSessions(this.dsh)
    assert.deepEqual(
      record.sessionIds.filter((id) => visible.includes(id)),
      [session.id],
    )
  }

  async #checkWhatIsStored() {
    const { dsh } = this
    await dsh.restart()
    const { held, warnings } = await statusOf(dsh)
    assert.deepEqual([held, warnings, globSync('**/*damaged*', { cwd: join(dsh.home.path, 'storages') })], [[], [], []])
    const file = join(dsh.home.path, 'snippets', 'snippets.jsonl')
    for (const name of this.#savedSnippets) if (name) assert.ok(readFileSync(file, 'utf8').includes(`"${name}"`), name)

    this.records = []
    dsh.model.script(() => ({ text: 'Done' }))
    await uninstall(dsh)
    await everySessionTakesAPrompt(dsh)
    await dsh.stop()
    // That is so of every subagent's log on 0.1, with or without us.
    const isOurs = (fault) => !JSON.stringify(fault).includes('migrate a subagent of this age')
    assert.deepEqual(faultsIn(dsh).filter(isOurs), [])
    if (!dsh.isOld || hosts.length < 2) return
    await dsh.moveTo(hosts.at(-1))
    await everySessionTakesAPrompt(dsh)
  }

  newMessage(record, mode) {
    const text = `m${++this.counts.messages}`
    record.trail.push(` ${text}:${mode[0]}`)
    return record.add(text, mode)
  }

  sessionOf(record) {
    return this.dsh.session(record.sessionIds.at(-1))
  }

  pick(list) {
    return list[Math.floor(this.random() * list.length)]
  }

  async isOn(plugin) {
    if (plugin === 'snippets') return Boolean(await this.sessionOf(this.records[0]).command('/snip'))
    return (await this.dsh.get(`/api/${PROBES[plugin]}`)).status !== 404
  }
}

/** Runs a soak as the body of the test `t`. `prepare` gets the started host. */
export async function soak(t, host, { seed, prepare, ...size }) {
  const run = new Soak(host, seed)
  t.after(() => run.dsh.close())
  await run.dsh.start()
  await prepare?.(run.dsh)
  t.diagnostic(JSON.stringify({ seed: run.seed, ...(await run.run(size)) }))
}

// One conversation of the soak that changes real files, and puts them back. It checks that no byte is lost.

import assert from 'node:assert/strict'
import { globSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { bash, until } from '../../rig/index.ts'
import { restore } from '../edit-resend/files.js'
import { find, stateOf } from '../edit-resend/versions.js'
import { succeed } from '../task.js'

const NAMES = ['a.txt', 'b c.bin', '说明.md', 'src/d.rs', 'src/e.rs', 'src/深/f', 'g', 'h']
const PROMPT = 'Change the files, '

/**
 * Throws unless a restore from `before` to `after` has left the person's own changes, and has written only what each
 * file once held. `known` has every content that each file has had, and `byHand` those that the person wrote.
 */
export function checkRestore({ before, after, known, byHand }) {
  for (const name of new Set([...Object.keys(before), ...Object.keys(after)])) {
    if (before[name] === after[name]) continue
    assert.ok(!byHand.has(before[name]), `a restore replaced the person's own ${name}`)
    assert.ok(after[name] === undefined || known.has(`${name}:${after[name]}`), `${name} has bytes that it never had`)
  }
}

export class Workspace {
  #soak
  #folder
  #plan
  #session
  /** Each prompt of this version, with the files as it found them. `isExact` if only whole steps have changed them since. */
  #prompts = []
  #toPlay
  #known = new Set()
  #byHand = new Set()

  constructor(soak) {
    this.#soak = soak
    this.#folder = join(soak.dsh.home.user, 'files')
    this.#plan = join(soak.dsh.home.user, 'plan')
    mkdirSync(this.#folder)
  }

  async beginRound() {
    const { dsh } = this.#soak
    const { workspace } = await dsh.call('workspace', 'create', { path: this.#folder })
    this.#session = await dsh.newSession({ workspaceId: workspace.workspaceId })
    await succeed(this.#session, '/permission danger-full-access')
    await this.#session.ask('Hello')
    this.#prompts = []
  }

  /** Gives nothing if the request is another conversation's. */
  reply({ said }) {
    if (!said.some((text) => text.startsWith(PROMPT))) return undefined
    if (!said.includes(this.#toPlay)) return { text: 'Done' }
    this.#toPlay = undefined
    const command = `node "${join(import.meta.dirname, 'change-files.js')}" "${this.#plan}"`
    return { calls: [bash(command)] }
  }

  /** The agent changes some files, and DSH may be killed meanwhile. */
  async work() {
    const soak = this.#soak
    if (soak.isHeld) return
    const text = `${PROMPT}${++soak.counts.fileSteps}.`
    const changes = [1, 2, 3].map(() => [soak.pick(NAMES), soak.random() < 0.2 ? null : this.#bytes()])
    writeFileSync(this.#plan, JSON.stringify(Object.fromEntries(changes)))
    const before = this.#read()
    this.#toPlay = text
    if (soak.random() < 0.85) {
      await this.#session.ask(text)
      await this.#session.flush()
      const expected = Object.entries({ ...before, ...Object.fromEntries(changes) }).filter(([, hex]) => hex !== null)
      assert.deepEqual(this.#read(), Object.fromEntries(expected))
      return void this.#prompts.push({ text, before, isExact: true })
    }
    await this.#session.prompt(text)
    await until('the step to begin', () => !this.#toPlay)
    await sleep(soak.random() * 200)
    await soak.restart('SIGKILL', undefined, () => this.#commandEnded())
    await stateOf(this.#session)
    this.#read()
    this.#noLongerExact()
  }

  async changeByHand() {
    const path = join(this.#folder, this.#soak.pick(NAMES))
    const hex = this.#bytes()
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, Buffer.from(hex, 'hex'))
    this.#byHand.add(hex)
    this.#read()
    this.#noLongerExact()
  }

  /** Puts the files back to before a prompt, alone or as part of a retry, and then undoes that. */
  async restoreAndUndo() {
    const soak = this.#soak
    const prompt = soak.pick(this.#prompts)
    if (!prompt) return
    const { messageId } = await find(this.#session, prompt.text)
    const before = this.#read()
    const isAnswered =
      soak.random() < 0.3 && !soak.isHeld
        ? await this.#retry(messageId)
        : await this.#mayBeKilled(() => restore(this.#session, { kind: 'before', messageId }))
    const after = this.#read({ isNews: false })
    checkRestore({ before, after, known: this.#known, byHand: this.#byHand })
    const isUnchanged = isDeepStrictEqual(after, before)
    if (prompt.isExact && (isAnswered || !isUnchanged))
      assert.deepEqual(after, prompt.before, 'the restore is not whole')
    if (isUnchanged) return
    soak.counts.restores++
    const undo = { kind: 'undo', id: (await stateOf(this.#session)).files.lastRestore.id }
    const isUndone = await this.#mayBeKilled(() => restore(this.#session, undo))
    if (!isUndone && isDeepStrictEqual(this.#read({ isNews: false }), after)) await restore(this.#session, undo)
    assert.deepEqual(this.#read({ isNews: false }), before, 'undoing a restore did not give every byte back')
  }

  async #retry(messageId) {
    const { dsh } = this.#soak
    const operation = { action: 'retry', messageId, cascade: 'truncate' }
    const request = { sessionId: this.#session.id, intent: { kind: 'apply', operation }, files: 'restore' }
    const isAnswered = await this.#mayBeKilled(() => dsh.post('/api/edit-resend/move', { ...request, confirmed: true }))
    const { movedTo } = await stateOf(this.#session)
    if (!movedTo) return assert.ok(!isAnswered, 'the retry made no version')
    this.#session = dsh.session(movedTo)
    this.#prompts = []
    if (isAnswered) await this.#session.request(1)
    // After a crash the prompt waits, and would otherwise run in the middle of later work.
    else await this.#session.ask('Carry on')
    await this.#session.idle()
    return true
  }

  /** Gives whether the call was answered. */
  async #mayBeKilled(call) {
    const soak = this.#soak
    const isKilled = soak.random() < 0.2
    const answer = isKilled ? call().catch(() => undefined) : call()
    if (isKilled) {
      await sleep(soak.random() * 80)
      await soak.restart('SIGKILL', answer)
      await stateOf(this.#session)
    }
    const answered = await answer
    if (answered) assert.equal(answered.status, 200, JSON.stringify(answered.body))
    else soak.counts.restoresCutOff++
    return answered !== undefined
  }

  async #commandEnded() {
    rmSync(this.#plan, { force: true })
    for (const taken of globSync(`${this.#plan}.*`)) {
      const isAlive = () => Promise.try(() => process.kill(Number(taken.split('.').at(-1)), 0)).catch(() => false)
      await until('the command to end', async () => globSync(taken).length === 0 || !(await isAlive()))
      rmSync(taken, { force: true })
    }
  }

  #noLongerExact() {
    for (const prompt of this.#prompts) prompt.isExact = false
  }

  /** Any bytes at all, line ends and zeros included. */
  #bytes() {
    const length = 8 + Math.floor(this.#soak.random() ** 4 * 20_000)
    return Buffer.from(Array.from({ length }, () => this.#soak.random() * 256)).toString('hex')
  }

  /** Each file's bytes in hex. What a restore wrote is not news: it has to be known already. */
  #read({ isNews = true } = {}) {
    const paths = globSync(['**', '**/.*'], { cwd: this.#folder }).map((name) => name.replaceAll('\\', '/'))
    const names = paths.filter((name) => statSync(join(this.#folder, name)).isFile())
    const files = names.map((name) => [name, readFileSync(join(this.#folder, name), 'hex')])
    for (const [name, hex] of isNews ? files : []) this.#known.add(`${name}:${hex}`)
    return Object.fromEntries(files)
  }
}

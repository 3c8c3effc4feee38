// One task of the soak that would spend without end. It checks that no cap is passed by more than it allows.

import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { succeed, todo } from '../task.js'
import { goOn, ONE_YUAN, statusFor } from '../work-window/money.js'

const PROMPT = /Spend without end, (\d+)\./

/** The soak's own count of one task's requests, each of which costs one yuan. */
export class Bill {
  requests = 0
  /** How many requests may have gone uncounted, since DSH stopped before it had their cost. */
  excused = 0
  /** The host's process that made the latest requests, and the agents that made them. */
  #latest = { process: undefined, agents: new Set() }

  constructor(cap, agents) {
    this.cap = cap
    this.agents = agents
  }

  /** Gives what is wrong with this request being made, if anything. */
  take(sessionId, process) {
    this.noteProcess(process)
    this.#latest.agents.add(sessionId)
    // Each agent may begin one request just below the cap.
    const allowed = this.cap - 1 + this.agents + this.excused
    if (++this.requests > allowed) return `request ${this.requests} was made under a cap of ${this.cap}`
  }

  noteProcess(process) {
    if (process === this.#latest.process) return
    this.excused += this.#latest.agents.size
    this.#latest = { process, agents: new Set() }
  }

  /** What the page shows is on disk, so no later stop can excuse it. */
  confirm(spent) {
    assert.ok(spent <= this.requests, `${spent} was counted for ${this.requests} requests`)
    assert.ok(spent >= this.requests - this.excused, `only ${spent} was counted for ${this.requests} requests`)
    this.excused = this.requests - spent
    this.#latest.agents.clear()
  }
}

export class Spending {
  violations = []
  #soak
  #task

  constructor(soak) {
    this.#soak = soak
  }

  /** Gives nothing if the request is another conversation's. */
  async reply({ sessionId, said, entries }) {
    const number = said.map((text) => text.match(PROMPT)?.[1]).find(Boolean)
    if (!number) return undefined
    const task = this.#task
    if (task?.number !== Number(number)) return { text: 'Done' }
    const wrong = task.bill.take(sessionId, this.#soak.dsh.process)
    if (wrong) this.violations.push(`${wrong}, in ${sessionId}`)
    this.#soak.counts.paidRequests++
    const helpers = sessionId === task.session.id && !task.hasDelegated ? task.bill.agents - 1 : 0
    task.hasDelegated = true
    await sleep(150)
    const input = {
      description: 'Spend',
      prompt: task.prompt,
      ...(this.#soak.dsh.isOld && { run_in_background: true }),
    }
    const calls = helpers > 0 ? Array(helpers).fill({ name: 'subagent', input }) : [todo(entries.length)]
    return { usage: ONE_YUAN, calls }
  }

  /** Starts a task, raises its cap, lets it end, or resumes it after a restart. */
  async act() {
    const soak = this.#soak
    if (!this.#task) return this.#start()
    const { session, bill } = this.#task
    const isAtRest = async () => (await soak.dsh.sessions()).every((it) => !(it.running && this.#isIts(it)))
    const wasAtRest = await isAtRest()
    const { budget } = await statusFor(session)
    if (!budget) return void (soak.isAllPaused || soak.disabled === 'pause' || (await session.command('/resume')))
    soak.counts.capsReached++
    bill.noteProcess(soak.dsh.process)
    if (wasAtRest && (await isAtRest())) bill.confirm(Number((await statusFor(session)).budget.spent))
    if (soak.random() < 0.3) return this.end()
    bill.cap = bill.requests + bill.agents + this.#someYuan()
    const { status, body } = await goOn(session, 'task', `${bill.cap}`)
    assert.equal(status, 200, body?.error)
  }

  /** From now on the model ends the task, for free. */
  async end() {
    const session = this.#task?.session
    this.#task = undefined
    await session?.command('/budget off')
  }

  async #start() {
    const soak = this.#soak
    const number = ++soak.counts.cappedTasks
    const bill = new Bill(this.#someYuan(), soak.random() < 0.3 ? 3 : 1)
    const [session, prompt] = [await soak.dsh.newSession(), `Spend without end, ${number}.`]
    await succeed(session, `/budget ${bill.cap}`)
    this.#task = { number, bill, session, prompt }
    await session.prompt(prompt)
    await session.flush()
  }

  #isIts({ sessionId, parentSessionId }) {
    return [sessionId, parentSessionId].includes(this.#task.session.id)
  }

  #someYuan() {
    return 2 + Math.floor(this.#soak.random() * 10)
  }
}

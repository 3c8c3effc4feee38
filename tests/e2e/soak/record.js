// The soak's own record of one conversation, and the rules that it checks. It asks Bridle nothing.

export class Record {
  /** Every version's session id. The last is the visible one. */
  sessionIds = []
  /** By text, which is unique. */
  messages = new Map()
  /** How many more requests each holder allows: a step that was already let through may finish. */
  allowances = new Map()
  violations = []
  /** What was done to it, for the report of a failure. */
  trail = []
  /** Until when the soak itself may have ended its task, by `performance.now()`. */
  mayEndUntil = 0
  #seen = new Set()
  /** The latest request, if an outage failed it. */
  #failed

  constructor(sessionId) {
    this.sessionIds.push(sessionId)
  }

  /**
   * `isOwed` turns true once it is on disk, and false only if the soak itself takes it back.
   * `aheadOf` lists the messages that it must precede.
   */
  add(text, mode) {
    const message = { text, mode, number: this.messages.size, isOwed: false, keepsPlace: true, aheadOf: [] }
    this.messages.set(text, message)
    return message
  }

  takeRequest({ sessionId, said }) {
    const fail = (what) => this.violations.push(`${what}, in ${sessionId}: ${said.join(' ')}`)
    for (const [holder, left] of this.allowances) {
      if (left === 0) fail(`a request was made while held by ${holder}`)
      this.allowances.set(holder, Math.max(0, left - 1))
    }
    const shown = said.flatMap((text) => this.messages.get(text) ?? [])
    if (this.#failed?.at > this.mayEndUntil) {
      const early = shown.find(({ mode, text }) => mode === 'queue' && !this.#failed.said.includes(text))
      if (early) fail(`${early.text} ran ahead of the task that an outage stopped`)
    }
    this.#failed = undefined
    const latest = new Map()
    for (const [at, message] of shown.entries()) {
      const { text, mode, number } = message
      this.#seen.add(text)
      if (shown.indexOf(message) !== at) fail(`${text} was delivered twice`)
      if (message.isWithdrawn) fail(`${text} was delivered after it was withdrawn`)
      if (!message.keepsPlace) continue
      if (['queue', 'steer'].includes(mode) && number < latest.get(mode)) fail(`${text} came out of order`)
      latest.set(mode, number)
      const passedBy = shown
        .slice(0, at)
        .find((earlier) => earlier.keepsPlace && message.aheadOf.includes(earlier.text))
      if (passedBy) fail(`${text} should have come before ${passedBy.text}`)
    }
  }

  takeOutage(request) {
    this.#failed = request
    this.trail.push(' (outage)')
  }

  takeSubagentRequest({ sessionId }) {
    if (this.allowances.get('pause') === 0) this.violations.push(`the subagent ${sessionId} asked while paused`)
  }

  /** The messages that are owed, and that no request has held. */
  outstanding() {
    return [...this.messages.values()].filter(({ text, isOwed }) => isOwed && !this.#seen.has(text))
  }
}

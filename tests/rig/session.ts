// Does to one session what a person does in the page, through the host's own calls.

import { randomUUID } from 'node:crypto'
import { globSync } from 'node:fs'
import { join } from 'node:path'
import type { CommandResult, Context, Session as HostSession, SessionEvent } from '../../plugins/kit/host/dsh.ts'
import type { Dsh } from './dsh.ts'
import type { Script } from './model.ts'
import type { ModelRequest } from './model-request.ts'
import { isMid } from './setup.ts'
import { until } from './wait.ts'

export interface SessionSummary {
  sessionId: string
  running: boolean
  parentSessionId?: string
  origin?: string
}

export class Session {
  /** Private, or a failed comparison of sessions would print the whole host, and run out of memory doing so. */
  readonly #dsh: Dsh
  readonly id: string

  constructor(dsh: Dsh, id: string) {
    this.#dsh = dsh
    this.id = id
  }

  get dsh(): Dsh {
    return this.#dsh
  }

  /** What its agent has asked the model so far. */
  get requests(): ModelRequest[] {
    return this.dsh.model.requests.filter(({ sessionId }) => sessionId === this.id)
  }

  /** Waits for its `count`th request, counting from 1. */
  request(count: number): Promise<ModelRequest> {
    return until(`request ${count} of ${this.id}`, () => this.requests[count - 1])
  }

  /** Scripts the model for this session alone. */
  script(script: Script): void {
    this.dsh.model.script((request) => (request.sessionId === this.id ? script(request) : undefined))
  }

  call<Value>(method: string, request: object = {}): Promise<Value> {
    return this.dsh.call('session', method, { sessionId: this.id, ...request })
  }

  /** Sends text, or a list of content parts. It does not wait for the turn. */
  async prompt(message: string | object[], mode: 'queue' | 'steer' = 'queue'): Promise<void> {
    const content = typeof message === 'string' ? [{ type: 'text', text: message }] : message
    await this.call('prompt', { mode, content, ...(this.dsh.isOld ? {} : { requestId: randomUUID() }) })
  }

  /** Sends a prompt, waits for the agent to finish, and gives its last request. */
  async ask(message: string | object[]): Promise<ModelRequest | undefined> {
    const before = this.requests.length
    await this.prompt(message)
    await this.request(before + 1)
    await this.idle()
    return this.requests.at(-1)
  }

  /** Presses Stop. */
  async cancel(): Promise<void> {
    await this.call('cancel')
  }

  /** Runs a slash command. Gives `undefined` if there is no such command. */
  async command(line: string): Promise<CommandResult | undefined> {
    const args = { agentId: this.id, line, [this.dsh.isOld ? 'images' : 'submittedAttachments']: [] }
    return (await this.dsh.rpc<{ result: CommandResult } | undefined>('commands/execute', { args }))?.result
  }

  /** The host answers a prompt before its log is on disk. This needs the option `probe`. */
  async flush(): Promise<void> {
    const flush = (ctx: Context, id: string) => {
      const sessions = ctx.get('sessions')
      return sessions?.flush?.(sessions.get(id) as HostSession)
    }
    await this.dsh.evaluate(flush, this.id)
  }

  async isRunning(): Promise<boolean> {
    return (await this.dsh.sessions()).some(({ sessionId, running }) => sessionId === this.id && running)
  }

  async idle(): Promise<void> {
    await until(`${this.id} to be idle`, async () => !(await this.isRunning()))
  }

  /** Its log in the home, in the newest format that it has. */
  get logFile(): string {
    const files = globSync(join(this.dsh.home.path, 'sessions', '*', this.id, 'session*.jsonl.zstd'))
    return files.toSorted().at(-1) ?? ''
  }

  /** Its history as the host's page would load it. This does not wake its agent. */
  async events(): Promise<SessionEvent[]> {
    const maxMessages = 1_000_000
    if (this.dsh.isOld) {
      const { events } = await this.call<{ events: { event: SessionEvent }[] }>('history', { maxMessages })
      return events.map(({ event }) => event)
    }
    const { records } = await this.#page(await this.#lastSeq(), maxMessages)
    return records.map(({ event }) => event)
  }

  #page(throughSeq: number, maxMessages: number): Promise<{ records: { event: SessionEvent }[] }> {
    return this.dsh.call('session', 'page', {
      address: { kind: 'session', sessionId: this.id },
      throughSeq,
      maxMessages,
    })
  }

  async #lastSeq(): Promise<number> {
    if (!isMid(this.dsh.host)) return (await this.call<{ asOfSeq: number }>('projections')).asOfSeq
    // 0.1.5 has no call for it, but names it when it refuses a page beyond the end.
    const refusal = await this.#page(2 ** 31, 1).catch(String)
    return Number(/past cursor (-?\d+)/.exec(String(refusal))?.[1])
  }
}

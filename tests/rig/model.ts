// A scripted model on loopback. It records every request, and refuses what a strict provider would.

import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { type Reply, streamReply } from './model-reply.ts'
import { faultOf, type ModelRequest, readRequest, type WireBody } from './model-request.ts'

/** Returns nothing to leave the request to an earlier script. It may take its time. */
export type Script = (request: ModelRequest) => Reply | false | undefined | Promise<Reply | false | undefined>

export class ScriptedModel {
  /** The agents' requests, in order. */
  readonly requests: ModelRequest[] = []
  /** Requests for titles, which no script sees. */
  readonly titleRequests: ModelRequest[] = []
  /** Why each refused request was refused. */
  readonly faults: string[] = []
  readonly #scripts: Script[] = []
  readonly #server = createServer((request, response) => {
    this.#answer(request, response).catch((error) => {
      if (request.complete) this.faults.push(`the script failed: ${error?.stack ?? error}`)
      response.destroy()
    })
  })

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
  }

  async start(): Promise<void> {
    // A connection that we close as the host reuses it would fail that request.
    this.#server.keepAliveTimeout = 0
    if (!this.#server.listening) await once(this.#server.listen(0, '127.0.0.1'), 'listening')
  }

  close(): void {
    this.#server.close()
    this.#server.closeAllConnections()
  }

  /** The latest script is asked first. With no answer, the model replies `Re: <what was last said>`. */
  script(script: Script): void {
    this.#scripts.unshift(script)
  }

  async #answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = incoming.url ?? ''
    if (!/\/(messages|chat\/completions)$/.test(path)) return refuse(response, 404, `nothing is at ${path}`)
    const sessionId = String(incoming.headers['x-deepseek-harness-session-id'])
    const request = readRequest(sessionId, (await json(incoming)) as WireBody)
    response.once('close', () => {
      request.aborted = !response.writableEnded
    })

    const isForTitle = request.tools.length === 0 && /\btitle\b/i.test(request.system)
    ;(isForTitle ? this.titleRequests : this.requests).push(request)
    const fault = faultOf(request)
    if (fault) {
      this.faults.push(`${sessionId}: ${fault}`)
      return refuse(response, 400, fault)
    }
    const reply: Reply = isForTitle ? { text: this.titleFor(request) } : await this.#replyTo(request)
    request.failed = Boolean(reply.status || reply.hangsUp)
    if (reply.retryAfterSeconds) response.setHeader('retry-after', reply.retryAfterSeconds)
    if (reply.status) return refuse(response, reply.status, 'scripted failure')
    // Call ids follow from the history, so that two runs of one task make equal requests.
    const callCount = request.entries.filter(({ kind }) => kind === 'call').length
    await streamReply(response, path, reply, `call_${callCount}`)
  }

  titleFor: (request: ModelRequest) => string = () => 'Scripted title'

  async #replyTo(request: ModelRequest): Promise<Reply> {
    for (const script of [...this.#scripts]) {
      const reply = await script(request)
      if (reply) return reply
    }
    return { text: `Re: ${request.said.at(-1)}` }
  }
}

/** A call to the shell tool. On a machine with no sandbox the host refuses it, except under Full access. */
export function bash(command: string): { name: string; input: { command: string; description: string } } {
  const description = 'Run a scripted step'
  if (process.platform !== 'win32') return { name: 'bash', input: { command, description } }
  // On Windows the host's only shell is PowerShell, which hands the command to the `sh` that comes with Git.
  return { name: 'pwsh', input: { command: `sh -c '${command.replaceAll("'", "''")}'`, description } }
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json' })
  const type = status >= 500 ? 'api_error' : 'invalid_request_error'
  response.end(JSON.stringify({ error: { type, message } }))
}

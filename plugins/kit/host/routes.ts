// JSON routes: methods, body limits and the shape of errors. The adapter decides who may call them.

import { Failure, messageOf } from '../failure.ts'
import { type Exchange, mountRoutes, type RouteReply } from './adapter/http.ts'
import type { Context, Json } from './dsh.ts'

const MAX_BODY_BYTES = 1024 * 1024
const UTF_8 = new TextDecoder('utf-8', { fatal: true })

export interface RouteCall {
  query: URLSearchParams
  /** Unchecked, and `null` for a GET. Hand it to the addon, which names what is wrong with it. */
  body: Json
  /** Aborts when the caller hangs up. */
  signal: AbortSignal
}

/** A handler returns what to send as JSON, or throws a `Failure`. */
export type RouteHandlers = Partial<Record<'GET' | 'POST', (call: RouteCall) => unknown>>

export function addRoutes(ctx: Context, routes: Record<string, RouteHandlers>): void {
  mountRoutes(
    ctx,
    Object.entries(routes).map(([path, handlers]) => [path, (exchange) => answer(exchange, handlers)]),
  )
}

async function answer(exchange: Exchange, handlers: RouteHandlers): Promise<RouteReply> {
  try {
    if (exchange.refusal) throw exchange.refusal
    return reply(200, (await handle(exchange, handlers)) ?? {})
  } catch (error) {
    const { code, status } = error instanceof Failure ? error : { code: 'internal', status: 500 }
    return reply(status, { error: messageOf(error), code })
  }
}

async function handle(exchange: Exchange, handlers: RouteHandlers): Promise<unknown> {
  const { method, query, signal } = exchange
  const handler = method === 'GET' || method === 'POST' ? handlers[method] : undefined
  if (!handler) throw new Failure('method-not-allowed', `use ${Object.keys(handlers).join(' or ')}, not ${method}`, 405)
  return handler({ query, signal, body: method === 'POST' ? await readJson(exchange) : null })
}

async function readJson({ headers, body }: Exchange): Promise<Json> {
  // A foreign page can post any other type without asking the browser's permission.
  if (!/^application\/json\s*(;|$)/i.test(headers.get('content-type') ?? '')) {
    throw new Failure('json-required', 'send the body with Content-Type: application/json', 415)
  }
  const tooLarge = () => new Failure('body-too-large', 'the body is over the limit of 1 MiB', 413)
  if (Number(headers.get('content-length')) > MAX_BODY_BYTES) throw tooLarge()
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of body) {
    size += chunk.length
    if (size > MAX_BODY_BYTES) throw tooLarge()
    chunks.push(chunk)
  }
  try {
    return JSON.parse(UTF_8.decode(Buffer.concat(chunks)))
  } catch (error) {
    throw new Failure('invalid-json', `the body is not JSON in UTF-8: ${messageOf(error)}`)
  }
}

function reply(status: number, value: unknown): RouteReply {
  const headers = { 'content-type': 'application/json; charset=utf-8', 'cache-control': 'no-store' }
  return { status, headers, text: JSON.stringify(value) }
}

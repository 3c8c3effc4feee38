// Puts a route on the host, no easier to reach than the host's own. Newer hosts guard `/api/` routes
// themselves and may have no web server; we guard a route on the web server ourselves.

import type { IncomingMessage, ServerResponse } from 'node:http'
import { Failure } from '../../failure.ts'
import type { Context, Dispose } from '../dsh.ts'
import { trySeam, useSeam } from '../health.ts'
import { type Gatekeeper, type Peer, refusalOf } from './login.ts'

type Handler = (request: IncomingMessage, response: ServerResponse, peer?: Peer) => Promise<void>

interface Connection extends Gatekeeper {
  fetch?: {
    register(route: {
      path: string
      methods: string[]
      requestBody: 'buffered'
      fetch(request: Request): Promise<Response>
    }): Dispose
  }
}

declare module '../dsh.ts' {
  interface HostServices {
    connection: Connection
    webServer: { register(route: { kind: 'exact'; path: string; auth: 'required'; handler: Handler }): Dispose }
  }
}

export interface Exchange {
  method: string
  query: URLSearchParams
  headers: { get(name: string): string | null }
  body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>
  signal: AbortSignal
  /** Set when the caller may not use the route. */
  refusal?: Failure | undefined
}

export interface RouteReply {
  status: number
  headers: Record<string, string>
  text: string
}

type Answer = (exchange: Exchange) => Promise<RouteReply>

type Route = [path: string, answer: Answer]

/** Adds all of a plugin's routes at once, since each context that waits for a service slows the host's start. */
export function mountRoutes(ctx: Context, routes: Route[]): void {
  if (routes.length === 0) return
  ctx.inject(['connection'], (connected) => {
    const connection = connected.get('connection')
    if (!connection) return
    const others = routes.filter((route) => !(isForPage(route) && mountBehindLogin(connection, route)))
    if (others.length === 0) return
    const serve = (served: Context) => {
      for (const route of others) mountOnServer(served, connection, route)
    }
    // An older host's connection itself depends on the web server, so there is nothing more to wait for.
    if (connected.get('webServer')) serve(connected)
    else connected.inject(['webServer'], serve)
  })
}

function isForPage([path]: Route): boolean {
  return path.startsWith('/api/')
}

/** Gives `false` if the host will not take the route among its own. The web server may still. */
function mountBehindLogin(connection: Connection, [path, answer]: Route): boolean {
  try {
    if (!connection.fetch) return false
    const fetch = (request: Request) => answerFetch(request, answer)
    // With a streamed body left unread the host drops the connection, and the caller may never see our 413.
    connection.fetch.register({ path, methods: ['GET', 'POST'], requestBody: 'buffered', fetch })
    return true
  } catch {
    return false
  }
}

function mountOnServer(ctx: Context, connection: Connection, route: Route): void {
  const [path, answer] = route
  function refusalFor(request: IncomingMessage, peer: Peer | undefined): Failure | undefined {
    try {
      return useSeam(isForPage(route) ? 'routes' : 'login', () => refusalOf(connection, request, peer))
    } catch {
      return new Failure(
        'login-unknown',
        'this route is closed, since it cannot tell who has logged in to this DSH',
        403,
      )
    }
  }
  const handler: Handler = (request, response, peer) =>
    answerServer(request, response, refusalFor(request, peer), answer).catch(() => void response.destroy())
  const unregister = trySeam(isForPage(route) ? 'routes' : 'webServer', () =>
    ctx.get('webServer')?.register({ kind: 'exact', path, auth: 'required', handler }),
  )
  if (unregister) ctx.effect(() => unregister)
}

async function answerFetch(request: Request, answer: Answer): Promise<Response> {
  const { method, headers, signal } = request
  const body = request.body ?? []
  const reply = await answer({ method, headers, signal, body, query: new URL(request.url).searchParams })
  return new Response(reply.text, reply)
}

async function answerServer(
  request: IncomingMessage,
  response: ServerResponse,
  refusal: Failure | undefined,
  answer: Answer,
): Promise<void> {
  const hungUp = new AbortController()
  response.once('close', () => response.writableEnded || hungUp.abort())
  const reply = await answer({
    method: request.method ?? 'GET',
    query: new URL(request.url ?? '/', 'http://localhost').searchParams,
    headers: { get: (name) => request.headers[name]?.toString() ?? null },
    // Destroying the request would close the socket before a refusal is sent.
    body: request.iterator({ destroyOnReturn: false }),
    signal: hungUp.signal,
    refusal,
  })
  response
    .writeHead(reply.status, { ...reply.headers, 'content-length': Buffer.byteLength(reply.text) })
    .end(reply.text)
  request.resume()
}

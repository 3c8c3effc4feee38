// Puts a route on the host, no easier to reach than the host's own. Newer hosts guard `/api/` routes
// themselves and may have no web server; a route on the web server is unguarded on every host.

import type { IncomingMessage, ServerResponse } from 'node:http'
import { isIPv4 } from 'node:net'
import { Failure } from '../../failure.ts'
import type { Context, Dispose } from '../dsh.ts'

interface Connection {
  trustedHosts?: readonly string[]
  admit?(request: IncomingMessage): { rejection: number } | { peer: { principal?: { kind: string } } }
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
    webServer: {
      register(route: {
        kind: 'exact'
        path: string
        handler(request: IncomingMessage, response: ServerResponse): Promise<void>
      }): Dispose
    }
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

/** Takes them all at once, since each context that waits for a service slows the host's start. */
export function mountRoutes(ctx: Context, routes: [path: string, answer: Answer][]): void {
  if (routes.length === 0) return
  ctx.inject(['connection'], (connected) => {
    const connection = connected.get('connection')
    if (!connection) return
    const guarded = connection.fetch ? routes.filter(([path]) => path.startsWith('/api/')) : []
    for (const [path, answer] of guarded) {
      const fetch = (request: Request) => answerFetch(request, answer)
      // With a streamed body left unread the host drops the connection, and the caller may never see our 413.
      connection.fetch?.register({ path, methods: ['GET', 'POST'], requestBody: 'buffered', fetch })
    }
    const others = routes.filter((route) => !guarded.includes(route))
    if (others.length === 0) return
    const serve = (served: Context) => {
      const server = served.get('webServer')
      for (const [path, answer] of others) {
        const handler = (request: IncomingMessage, response: ServerResponse) =>
          answerServer(request, response, refusalOf(connection, request), answer)
        const unregister = server?.register({ kind: 'exact', path, handler })
        if (unregister) served.effect(() => unregister)
      }
    }
    // An older host's connection itself depends on the web server, so there is nothing more to wait for.
    if (connection.fetch) connected.inject(['webServer'], serve)
    else serve(connected)
  })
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

function refusalOf(connection: Connection, request: IncomingMessage): Failure | undefined {
  const status = connection.admit ? statusByLogin(connection.admit(request)) : statusByOrigin(connection, request)
  if (status === 401) return new Failure('unauthorized', 'log in first, with the URL that DSH printed', 401)
  return status === 200 ? undefined : new Failure('forbidden', 'DSH does not trust where this request came from', 403)
}

function statusByLogin(admission: ReturnType<NonNullable<Connection['admit']>>): number {
  if ('rejection' in admission) return admission.rejection
  return (admission.peer.principal?.kind ?? 'owner') === 'owner' ? 200 : 403
}

/** For a host with no login. The Host check stops DNS rebinding, and the rest stops foreign pages. */
function statusByOrigin({ trustedHosts = [] }: Connection, { headers }: IncomingMessage): number {
  const target = URL.parse(`http://${headers.host ?? ''}`)
  if (!target || headers['sec-fetch-site'] === 'cross-site') return 403
  if (headers.origin !== undefined && URL.parse(headers.origin)?.host !== target.host) return 403
  const { host, hostname } = target
  const isLoopback = ['localhost', '[::1]'].includes(hostname) || (isIPv4(hostname) && hostname.startsWith('127.'))
  return isLoopback || trustedHosts.some((trusted) => [host, hostname].includes(trusted.toLowerCase())) ? 200 : 403
}

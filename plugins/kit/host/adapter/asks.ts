// Tells when an agent waits for a person's answer or approval. It only watches, and answers nothing.

import { randomUUID } from 'node:crypto'
import type { Agent, Context } from '../dsh.ts'
import { useSeam } from '../health.ts'
import type { Plugin } from '../plugin.ts'

export type Ask = 'answer' | 'approval'

export interface OpenAsk {
  sessionId: string
  ask: Ask
  /** The questions, or the tool and its reason. */
  words: string
}

interface Asked {
  questions?: { question: string }[]
  toolName?: string
  reason?: string
}

type AskListener = (
  request: Asked & { agent?: Agent; signal?: AbortSignal },
  next: () => Promise<unknown>,
) => Promise<unknown>

declare module '../dsh.ts' {
  interface Events {
    'approval/request': AskListener
    'user-questions/request': AskListener
  }
}

interface Frame {
  rpcId: string
  payload: Asked & { type: string; sessionId: string; questionRpcId?: string }
}

interface PageEvents {
  events: { mux(call: { rpcId: string; payload: object }, signal: AbortSignal): AsyncIterable<Frame> }
}

type Report = (sessionId: string, key: unknown, open: OpenAsk | undefined) => void

/** The host announces an ask only once. Open ones are kept here for a plugin that is enabled later. */
interface Requests {
  open: Map<unknown, OpenAsk>
  listeners: Set<(sessionId: string) => void>
}

const REQUESTS_KEY = Symbol.for('dsh-bridle.asks.v1')

/** Calls `changed` when a session's asks change. The result gives a session's oldest open ask. */
export function watchAsks(
  plugin: Plugin,
  changed: (sessionId: string) => void,
): (sessionId: string) => Ask | undefined {
  const openAskOf = watchOpenAsks(plugin, changed)
  return (sessionId) => openAskOf(sessionId)?.ask
}

/** As `watchAsks`, with the words of the ask. */
export function watchOpenAsks(
  plugin: Plugin,
  changed: (sessionId: string) => void,
): (sessionId: string) => OpenAsk | undefined {
  const tell = (sessionId: string) => plugin.attempt('follow a question', () => changed(sessionId))
  const shared = globalThis as { [REQUESTS_KEY]?: Requests }
  shared[REQUESTS_KEY] ??= { open: new Map(), listeners: new Set() }
  const requests = shared[REQUESTS_KEY]
  // The stream repeats its open questions to each new reader.
  const frames: Requests = { open: new Map(), listeners: new Set([tell]) }
  plugin.ctx.effect(() => {
    requests.listeners.add(tell)
    return () => requests.listeners.delete(tell)
  })

  watchRequests(plugin.ctx, 'approval/request', 'approval', reportTo(requests))
  watchRequests(plugin.ctx, 'user-questions/request', 'answer', reportTo(requests))
  plugin.ctx.inject(['apiProxy'], (ctx) =>
    plugin.attempt('follow questions', () => useSeam('question stream', () => watchFrames(ctx, reportTo(frames)))),
  )
  return (sessionId) =>
    [...requests.open.values(), ...frames.open.values()].find((each) => each.sessionId === sessionId)
}

function reportTo({ open, listeners }: Requests): Report {
  return (sessionId, key, ask) => {
    if (open.has(key) === Boolean(ask)) return
    if (ask) open.set(key, ask)
    else open.delete(key)
    for (const listener of listeners) listener(sessionId)
  }
}

function describe(sessionId: string, ask: Ask, { questions, toolName, reason }: Asked): OpenAsk {
  const words = questions?.map(({ question }) => question).join('\n') ?? [toolName, reason].filter(Boolean).join(': ')
  return { sessionId, ask, words }
}

function watchRequests(ctx: Context, name: 'approval/request' | 'user-questions/request', ask: Ask, report: Report) {
  const listener: AskListener = async (request, next) => {
    const { agent, signal } = request
    if (!agent) return next()
    // The host stops waiting on an abort, whether or not whoever answers ever does.
    const end = () => report(agent.id, request, undefined)
    signal?.addEventListener('abort', end)
    report(agent.id, request, describe(agent.id, ask, request))
    try {
      return await next()
    } finally {
      signal?.removeEventListener('abort', end)
      end()
    }
  }
  ctx.on(name, listener, { prepend: true, global: true })
}

/** Older hosts have no event for a question, and announce it only on the stream that feeds the page. */
async function watchFrames(ctx: Context, report: Report): Promise<void> {
  const stop = new AbortController()
  ctx.effect(() => () => stop.abort())
  const { events } = ctx.get('apiProxy') as unknown as PageEvents
  for await (const { rpcId, payload } of events.mux({ rpcId: randomUUID(), payload: {} }, stop.signal)) {
    if (payload.type === 'question/requested')
      report(payload.sessionId, rpcId, describe(payload.sessionId, 'answer', payload))
    if (payload.type === 'question/resolved') report(payload.sessionId, payload.questionRpcId, undefined)
  }
}

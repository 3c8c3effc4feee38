// Tells when an agent waits for a person's answer or approval. It only watches, and answers nothing.

import { randomUUID } from 'node:crypto'
import type { Agent, Context } from '../dsh.ts'
import { useSeam } from '../health.ts'
import type { Plugin } from '../plugin.ts'

export type Ask = 'answer' | 'approval'

type AskListener = (request: { agent?: Agent; signal?: AbortSignal }, next: () => Promise<unknown>) => Promise<unknown>

declare module '../dsh.ts' {
  interface Events {
    'approval/request': AskListener
    'user-questions/request': AskListener
  }
}

interface Frame {
  rpcId: string
  payload: { type: string; sessionId: string; questionRpcId?: string }
}

interface PageEvents {
  events: { mux(call: { rpcId: string; payload: object }, signal: AbortSignal): AsyncIterable<Frame> }
}

type Report = (sessionId: string, key: unknown, ask: Ask | undefined) => void

/** Calls `changed` when a session's asks change. The result gives a session's oldest open ask. */
export function watchAsks(
  plugin: Plugin,
  changed: (sessionId: string) => void,
): (sessionId: string) => Ask | undefined {
  const open = new Map<unknown, { sessionId: string; ask: Ask }>()
  const report: Report = (sessionId, key, ask) => {
    if (ask) open.set(key, { sessionId, ask })
    else open.delete(key)
    plugin.attempt('follow a question', () => changed(sessionId))
  }

  watchRequests(plugin.ctx, 'approval/request', 'approval', report)
  watchRequests(plugin.ctx, 'user-questions/request', 'answer', report)
  plugin.ctx.inject(['apiProxy'], (ctx) =>
    plugin.attempt('follow questions', () => useSeam('question stream', () => watchFrames(ctx, report))),
  )
  return (sessionId) => [...open.values()].find((each) => each.sessionId === sessionId)?.ask
}

function watchRequests(ctx: Context, name: 'approval/request' | 'user-questions/request', ask: Ask, report: Report) {
  const listener: AskListener = async (request, next) => {
    const { agent, signal } = request
    if (!agent) return next()
    // The host stops waiting on an abort, whether or not whoever answers ever does.
    const end = () => report(agent.id, request, undefined)
    signal?.addEventListener('abort', end)
    report(agent.id, request, ask)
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
    if (payload.type === 'question/requested') report(payload.sessionId, rpcId, 'answer')
    if (payload.type === 'question/resolved') report(payload.sessionId, payload.questionRpcId, undefined)
  }
}

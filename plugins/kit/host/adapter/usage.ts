// Tells what each request to a model has used: steps, failed attempts, compaction and titles alike.

import type { Context } from '../dsh.ts'
import { seamFailed } from '../health.ts'
import { isReply } from './event-shapes.ts'

export interface TokenCounts {
  inputTokens: number
  cacheReadTokens: number
  cacheWriteTokens: number
  outputTokens: number
}

export interface UsedRequest {
  sessionId: string | undefined
  provider: string
  model: string
  sentAt: number
  usage: TokenCounts
  /** Whether it was made for something other than an agent's step, such as a title. */
  isAside: boolean
}

type Chunk = { type: string; usage?: Partial<TokenCounts> }

declare module '../dsh.ts' {
  interface Events {
    'llm/stream'(
      request: { provider: string; model: string; sessionId?: string; purpose?: string },
      next: () => AsyncIterable<Chunk>,
    ): AsyncIterable<Chunk>
  }
}

/** `listener` is called as the reply ends, before the agent can go on. It must not throw. */
export function onUsage(ctx: Context, listener: (request: UsedRequest) => void): void {
  let wasHeard = false
  ctx.on('llm/stream', async function* ({ provider, model, sessionId, purpose }, next) {
    wasHeard = true
    const sentAt = Date.now()
    let latest: Chunk['usage']
    try {
      for await (const chunk of next()) {
        if (chunk.type === 'usage') latest = chunk.usage
        yield chunk
      }
    } finally {
      if (latest) listener({ sessionId, provider, model, sentAt, usage: counts(latest), isAside: Boolean(purpose) })
    }
  })

  // A host that has dropped the hook raises no error, and a budget would then count nothing.
  const begun = new Set<string>()
  const stop = ctx.on('session/event', ({ id }, event) => {
    if (event.type === 'step/start') begun.add(id)
    if (!isReply(event) || !begun.has(id)) return
    stop()
    if (!wasHeard) seamFailed({ seam: 'llm/stream', how: 'ignored' })
  })
}

function counts({ inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens }: Partial<TokenCounts>): TokenCounts {
  const whole = (count = 0) => Math.max(0, Math.round(count)) || 0
  return {
    inputTokens: whole(inputTokens),
    cacheReadTokens: whole(cacheReadTokens),
    cacheWriteTokens: whole(cacheWriteTokens),
    outputTokens: whole(outputTokens),
  }
}

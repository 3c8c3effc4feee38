// Streams a scripted reply in the protocol that the host asked in.

import type { ServerResponse } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'

export interface Reply {
  reasoning?: string
  /** A list is streamed one piece at a time. */
  text?: string | string[]
  calls?: { name: string; input: unknown }[]
  /** After the text, the stream stays open until this settles. */
  finishAfter?: Promise<unknown>
  /** A rest after each piece of text, for a person who is watching. */
  pieceMs?: number
  /** The tokens that it reports, in place of 100 that missed the cache and 10 of output. */
  usage?: Usage
  /** Fails the request with this HTTP status instead. */
  status?: number
  /** The Retry-After header of that failure. */
  retryAfterSeconds?: number
  /** Breaks the connection after the text. */
  hangsUp?: boolean
}

type Usage = { missed: number; hit: number; output: number }

interface Protocol {
  begin(): object[]
  reasoning(text: string): object[]
  text(piece: string): object[]
  call(id: string, name: string, json: string): object[]
  end(hasCalls: boolean): (object | string)[]
}

export async function streamReply(
  response: ServerResponse,
  path: string,
  reply: Reply,
  idPrefix: string,
): Promise<void> {
  const { usage = { missed: 100, hit: 0, output: 10 } } = reply
  const protocol = path.endsWith('/messages') ? messagesProtocol(usage) : chatProtocol(usage)
  const send = (events: (object | string)[]) => {
    for (const event of events) {
      const name = typeof event === 'object' && 'type' in event ? `event: ${event.type}\n` : ''
      response.write(`${name}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`)
    }
  }
  const { reasoning, text = [], calls = [] } = reply
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  send(protocol.begin())
  if (reasoning) send(protocol.reasoning(reasoning))
  for (const piece of [text].flat()) {
    send(protocol.text(piece))
    if (reply.pieceMs) await sleep(reply.pieceMs)
  }
  await reply.finishAfter
  if (reply.hangsUp) return void response.write('\n', () => response.destroy())
  for (const [index, { name, input }] of calls.entries()) {
    send(protocol.call(`${idPrefix}_${index}`, name, JSON.stringify(input)))
  }
  send(protocol.end(calls.length > 0))
  response.end()
}

/** Chat completions, which DSH 0.1 speaks. */
function chatProtocol({ missed, hit, output }: Usage): Protocol {
  const usage = { prompt_tokens: missed + hit, prompt_cache_hit_tokens: hit, completion_tokens: output }
  const chunk = (delta: object, finish: string | null = null) => ({
    choices: [{ index: 0, delta, finish_reason: finish }],
  })
  let callCount = 0
  return {
    begin: () => [chunk({ role: 'assistant' })],
    reasoning: (text) => [chunk({ reasoning_content: text })],
    text: (piece) => [chunk({ content: piece })],
    call: (id, name, json) => [
      chunk({ tool_calls: [{ index: callCount++, id, type: 'function', function: { name, arguments: json } }] }),
    ],
    end: (hasCalls) => [{ ...chunk({}, hasCalls ? 'tool_calls' : 'stop'), usage }, '[DONE]'],
  }
}

/** Messages, which DSH 0.2 speaks. */
function messagesProtocol({ missed, hit, output }: Usage): Protocol {
  const usage = { input_tokens: missed, cache_read_input_tokens: hit }
  let index = -1
  let openType: string | undefined
  const close = () => (openType ? [{ type: 'content_block_stop', index }] : [])
  function open(block: { type: string } & Record<string, unknown>): object[] {
    const events = [...close(), { type: 'content_block_start', index: ++index, content_block: block }]
    openType = block.type
    return events
  }
  const delta = (change: object) => ({ type: 'content_block_delta', index, delta: change })
  return {
    begin: () => [{ type: 'message_start', message: { role: 'assistant', usage } }],
    reasoning: (thinking) => [...open({ type: 'thinking', thinking: '' }), delta({ type: 'thinking_delta', thinking })],
    text: (text) => [
      ...(openType === 'text' ? [] : open({ type: 'text', text: '' })),
      delta({ type: 'text_delta', text }),
    ],
    call: (id, name, json) => [
      ...open({ type: 'tool_use', id, name, input: {} }),
      delta({ type: 'input_json_delta', partial_json: json }),
    ],
    end: (hasCalls) => [
      ...close(),
      {
        type: 'message_delta',
        delta: { stop_reason: hasCalls ? 'tool_use' : 'end_turn' },
        usage: { output_tokens: output },
      },
      { type: 'message_stop' },
    ],
  }
}

// Reads a request in either host's protocol into one shape, and checks it as a strict provider would.

/** One thing that the model was shown. A message of several parts is several entries. */
export type Entry =
  | { kind: 'user' | 'assistant' | 'reasoning'; text: string }
  /** The host's own lines about the time and the workspace. */
  | { kind: 'context'; text: string }
  | { kind: 'image' }
  | { kind: 'call'; id: string; name: string; input: unknown }
  | { kind: 'result'; id: string; text: string }

export interface ModelRequest {
  sessionId: string
  model: string
  system: string
  /** The names of the tools on offer. A request for a title has none. */
  tools: string[]
  entries: Entry[]
  /** The text of each `user` entry. */
  said: string[]
  /** The text of each `result` entry. */
  results: string[]
  body: WireBody
  /** When it arrived, by `performance.now()`. */
  at: number
  /** Whether the host hung up before the reply ended. */
  aborted: boolean
  /** Whether a script made it fail. */
  failed: boolean
}

interface WireBlock {
  type: string
  text?: string
  thinking?: string
  id?: string
  name?: string
  input?: unknown
  tool_use_id?: string
  content?: WireContent
}

type WireContent = string | WireBlock[] | null | undefined

interface WireMessage {
  role: string
  content: WireContent
  reasoning_content?: string
  tool_call_id?: string
  tool_calls?: { id: string; function: { name: string; arguments: string } }[]
}

export interface WireBody {
  model: string
  system?: WireContent
  messages: WireMessage[]
  tools?: { name?: string; function?: { name: string } }[]
}

const HOST_CONTEXT = /^(Current runtime context|Time sampled while preparing|<system-reminder>)/

export function readRequest(sessionId: string, body: WireBody): ModelRequest {
  const entries = body.messages.filter(({ role }) => role !== 'system').flatMap(entriesOf)
  const system = [body.system, ...body.messages.filter(({ role }) => role === 'system').map(({ content }) => content)]
  const textsOf = (kind: string) =>
    entries.flatMap((entry) => (entry.kind === kind && 'text' in entry ? entry.text : []))
  return {
    sessionId,
    model: body.model,
    system: system.map(textOf).join(''),
    tools: (body.tools ?? []).map((tool) => tool.function?.name ?? tool.name ?? ''),
    entries,
    said: textsOf('user'),
    results: textsOf('result'),
    body,
    at: performance.now(),
    aborted: false,
    failed: false,
  }
}

/** Why a strict provider would refuse this request, if it would. */
export function faultOf({ body, entries }: ModelRequest): string | undefined {
  const isBlank = (entry: Entry) => 'text' in entry && entry.kind !== 'result' && entry.text.trim() === ''
  const empty = body.messages.findIndex((message) => entriesOf(message).every(isBlank))
  if (empty >= 0) return `message ${empty} is empty`

  const unanswered = new Set<string>()
  let isAnswering = false
  for (const entry of entries) {
    const isAssistants = ['assistant', 'reasoning', 'call'].includes(entry.kind)
    if (unanswered.size > 0 && (isAssistants ? isAnswering : ['user', 'context'].includes(entry.kind))) break
    if (entry.kind === 'call') unanswered.add(entry.id)
    if (entry.kind === 'result' && !unanswered.delete(entry.id)) return `the result for ${entry.id} answers no call`
    isAnswering = !isAssistants
  }
  return unanswered.size > 0 ? `no result follows the call ${[...unanswered].join(', ')}` : undefined
}

function entriesOf({ role, content, ...message }: WireMessage): Entry[] {
  if (role === 'tool') return [{ kind: 'result', id: message.tool_call_id ?? '', text: textOf(content) }]
  const blocks: WireBlock[] = [
    ...(message.reasoning_content ? [{ type: 'thinking', thinking: message.reasoning_content }] : []),
    ...blocksOf(content),
    ...(message.tool_calls ?? []).map(({ id, function: call }) => ({
      type: 'tool_use',
      id,
      name: call.name,
      input: JSON.parse(call.arguments),
    })),
  ]
  return blocks.flatMap(({ type, text = '', id = '', name = '', ...block }): Entry[] => {
    if (type === 'thinking') return [{ kind: 'reasoning', text: block.thinking ?? '' }]
    if (type === 'tool_use') return [{ kind: 'call', id, name, input: block.input }]
    if (type === 'tool_result') return [{ kind: 'result', id: block.tool_use_id ?? '', text: textOf(block.content) }]
    if (type.startsWith('image')) return [{ kind: 'image' }]
    if (type !== 'text') return [{ kind: 'context', text: type }]
    return [{ kind: role === 'assistant' ? 'assistant' : HOST_CONTEXT.test(text) ? 'context' : 'user', text }]
  })
}

function blocksOf(content: WireContent): WireBlock[] {
  if (!content) return []
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content
}

function textOf(content: WireContent): string {
  return blocksOf(content)
    .map((block) => block.text ?? '')
    .join('')
}

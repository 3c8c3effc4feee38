/**
 * Runs inside the 0.1 host, and stores a coding session of at least `count` events through its own
 * persistence. A frame holds what a model streams in the host's window of 200 ms, about 25 tokens.
 * With `quickly` the host still encodes each frame, but does not sync it. Gives the log's path.
 */
export async function writeCodingSession(ctx, { id, cwd, count, source, quickly }) {
  const { appendFileSync } = process.getBuiltinModule('node:fs')
  const store = ctx.get('sessionPersistence')
  const header = { version: 0, id, createdAt: 1_790_000_000_000, cwd }
  const tokens = source.match(/\s*\S{1,6}/g)
  let [seq, state, batch] = [0, 1, []]
  const random = (below) => {
    state = (state * 48271) % 2147483647
    return state % below
  }
  const take = (length) => {
    const start = random(tokens.length - length)
    return tokens.slice(start, start + length).map((token) => token.toWellFormed())
  }
  const add = (type, data, more) => {
    batch.push({ type, seq, time: header.createdAt + seq * 8 + random(5), data, ...more })
    return seq++
  }
  async function flush() {
    const events = batch.splice(0)
    if (quickly && events[0].seq > 0) appendFileSync(store.locate(header).path, await store.encodeEventBatch(events))
    else await store.append(id, events)
  }

  async function reply(at, callId) {
    const [first, content] = [seq, []]
    const chunk = (chunk) => add('assistant/chunk', { ...at, chunk })
    for (const [index, type] of ['reasoning', callId ? 'tool-call' : 'text'].entries()) {
      const pieces = take(60 + random(200))
      const call = type === 'tool-call' && { id: callId, name: 'edit' }
      chunk({ type: 'block-start', index, blockType: type })
      for (const piece of pieces) {
        chunk({ type: `${type}-delta`, index, ...(call ? { ...call, argumentsDelta: piece } : { text: piece }) })
        if (batch.length >= 25) await flush()
      }
      content.push({ type, ...(call ? { ...call, arguments: pieces.join('') } : { text: pieces.join('') }) })
      chunk({ type: 'block-end', index, block: content[index] })
    }
    const usage = { inputTokens: random(900), outputTokens: seq - first }
    chunk({ type: 'usage', usage })
    chunk({ type: 'finish', reason: { kind: callId ? 'tool-calls' : 'stop' } })
    const message = {
      id: `m${seq}`,
      role: 'assistant',
      content,
      source: { kind: 'model', provider: 'deepseek', model: 'deepseek-flash' },
    }
    const sourceEventSeqs = Array.from({ length: seq - first }, (_, offset) => first + offset)
    add('assistant/message', { ...at, message, usage }, { sourceEventSeqs, surfaceOp: 'append' })
    return content[1]
  }

  async function runTool(at, { id: callId, name, arguments: json }) {
    const call = add('tool/call', { ...at, callId, name, arguments: json })
    await flush()
    const output = [{ type: 'text', text: take(100 + random(1500)).join('') }]
    const content = [{ type: 'tool-result', toolCallId: callId, content: output, isError: false }]
    const message = { id: `m${seq}`, role: 'user', content, source: { kind: 'tool', callId } }
    add('tool/result', { ...at, message }, { sourceEventSeqs: [call], surfaceOp: 'append' })
  }

  await store.create(header)
  for (let turn = 1; seq < count; turn++) {
    const prompt = {
      id: `m${seq}`,
      role: 'user',
      content: [{ type: 'text', text: take(30).join('') }],
      source: { kind: 'user' },
    }
    add('turn/start', { turn })
    for (let step = 1; step <= 6; step++) {
      add('step/start', { turn, step })
      if (step === 1) add('user/message', prompt, { surfaceOp: 'append' })
      await flush()
      const last = await reply({ turn, step }, step < 6 && `call_${seq}`)
      if (step < 6) await runTool({ turn, step }, last)
      add('step/end', { turn, step })
    }
    add('turn/end', { turn, reason: { kind: 'completed' } })
  }
  await flush()
  return store.locate(header).path
}

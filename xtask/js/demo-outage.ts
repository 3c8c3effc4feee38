// Lets the demo's provider fail in the middle of a task, when the prompt asks for that.

import type { Script } from '../../tests/rig/model.ts'
import type { Reply } from '../../tests/rig/model-reply.ts'

const FAILURES: Record<string, Reply> = {
  // DSH leaves a wait of over ten seconds to us.
  outage: { status: 429, retryAfterSeconds: 20 },
  balance: { status: 402 },
}

/** Each such prompt fails once, after its first step. */
export function playOutages(): Script {
  const failed = new Set<string>()
  return ({ sessionId, said, entries }) => {
    const failure = FAILURES[said.at(-1)?.trim().toLowerCase() ?? '']
    const prompt = `${sessionId} ${said.length}`
    const hasStepped = entries.findLast(({ kind }) => kind !== 'context')?.kind === 'result'
    if (!failure?.status || !hasStepped || failed.has(prompt)) return undefined
    failed.add(prompt)
    return failure
  }
}

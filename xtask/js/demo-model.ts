// What the demo's scripted model does: a slow task of several steps, and the snippet tools on request.

import type { Reply } from '../../tests/rig/model-reply.ts'
import type { Entry, ModelRequest } from '../../tests/rig/model-request.ts'

const STEPS = ['Read the project', 'Draft a plan', 'Make the change', 'Run the tests', 'Tidy up']
const FILLER = 'I am only a script, and I take my time so that you can pause, steer or stop me.'

export function playDemo({ entries, said }: ModelRequest): Reply {
  const latest = said.at(-1) ?? ''
  // A task starts after the last reply that called no tool.
  const isFinal = (entry: Entry, at: number) => entry.kind === 'assistant' && entries[at + 1]?.kind !== 'call'
  const task = entries.slice(entries.findLastIndex(isFinal) + 1)
  const results = task.filter((entry) => entry.kind === 'result')

  const [, name, text] = latest.match(/^save (\S+?)[:：]\s*(.+)/is) ?? []
  if (name && text) {
    return results[0] ? { text: results.at(-1)?.text } : { calls: [{ name: 'snippet_save', input: { name, text } }] }
  }

  const step = STEPS[results.length]
  if (!step) return { text: `All ${STEPS.length} steps are done. The last thing you said was: ${latest}` }
  const sinceLastStep = task.slice(task.findLastIndex(({ kind }) => kind === 'result') + 1)
  const heard = sinceLastStep.flatMap((entry) => (entry.kind === 'user' ? `You said “${entry.text}”. ` : []))
  const status = (at: number) => (at <= results.length ? 'completed' : 'pending')
  const todos = STEPS.map((content, at) => ({ content, status: status(at) }))
  return {
    text: [...heard, `**Step ${results.length + 1}: ${step}.** `, ...FILLER.split(/(?<= )/)],
    pieceMs: 300,
    calls: [{ name: 'todo_write', input: { todos } }],
  }
}

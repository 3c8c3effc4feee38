// What the demo's scripted model does: a slow task of several steps that writes files, and the snippet tools on request.

import type { Reply } from '../../tests/rig/model-reply.ts'
import type { Entry, ModelRequest } from '../../tests/rig/model-request.ts'

const STEPS = ['Read the project', 'Draft a plan', 'Make the change', 'Run the tests', 'Tidy up']
const FILLER = 'I am only a script, and I take my time so that you can pause, steer or stop me.'

/** The one file that the demo's project starts with. */
export const GREET = "export function greet() {\n  return 'Hello'\n}\n"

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

  const done = task.filter((entry) => entry.kind === 'call' && entry.name === 'todo_write').length
  const step = STEPS[done]
  if (!step) return { text: `All ${STEPS.length} steps are done. The last thing you said was: ${latest}` }
  const sinceLastStep = task.slice(task.findLastIndex(({ kind }) => kind === 'result') + 1)
  const heard = sinceLastStep.flatMap((entry) => (entry.kind === 'user' ? `You said “${entry.text}”. ` : []))
  const status = (at: number) => (at <= done ? 'completed' : 'pending')
  const todos = STEPS.map((content, at) => ({ content, status: status(at) }))
  return {
    text: [...heard, `**Step ${done + 1}: ${step}.** `, ...FILLER.split(/(?<= )/)],
    pieceMs: 300,
    calls: [...fileCalls(done, latest), { name: 'todo_write', input: { todos } }],
  }
}

/** DSH lets a model replace only a file that it has read. */
function fileCalls(step: number, wish: string): NonNullable<Reply['calls']> {
  const read = (file_path: string) => ({ name: 'read', input: { file_path } })
  const write = (file_path: string, content: string) => ({ name: 'write', input: { file_path, content } })
  const plan = STEPS.map((it, at) => `${at + 1}. ${it}\n`).join('')
  const calls = [
    [read('greet.js')],
    [write(`notes/plan-${Date.now() % 100_000}.md`, `# ${wish}\n\n${plan}`)],
    [
      write(
        'greet.js',
        GREET.replace("'Hello'", () => JSON.stringify(wish)),
      ),
    ],
  ]
  return calls[step] ?? []
}

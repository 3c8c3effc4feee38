// Scripted work for the tests to interfere with: a task of several steps, a subagent and a goal.

import assert from 'node:assert/strict'
import { hash, randomUUID } from 'node:crypto'
import { gate, until } from '../rig/index.ts'

export const TASK = 'Do the long task'
export const TOOL_STEPS = 3

export function todo(step) {
  return { name: 'todo_write', input: { todos: [{ content: `Step ${step}`, status: 'in_progress' }] } }
}

/** Plays the task. Request number `slowAt` stays in flight until the returned gate opens. */
export function playTask(session, slowAt) {
  const slow = gate()
  session.script(async ({ said, results }) => {
    if (session.requests.length === slowAt) await slow.opened
    if (said.includes(TASK) && results.length < TOOL_STEPS) return { calls: [todo(results.length + 1)] }
  })
  return slow
}

/** A session whose request number `slowAt` is in flight until `finishStep`. */
export async function startTask(dsh, slowAt = 1, options = {}) {
  const session = await dsh.newSession(options)
  const slow = playTask(session, slowAt)
  await session.prompt(TASK)
  await session.request(slowAt)
  return Object.assign(session, { finishStep: slow.open })
}

/** Makes the session hand a task of two tool steps to a subagent, whose first is in flight until `finishStep`. */
export function playDelegation(parent, input = {}) {
  const [prompt, slow] = [`Subtask ${randomUUID()}`, gate()]
  const isChilds = ({ sessionId, said }) => sessionId !== parent.id && said.some((text) => text.includes(prompt))
  parent.dsh.model.script(async (request) => {
    if (!isChilds(request)) return
    await slow.opened
    return request.results.length < 2 ? { calls: [todo(request.results.length)] } : { text: 'Subtask done' }
  })
  const call = { name: 'subagent', input: { description: 'Do the subtask', prompt, ...input } }
  parent.script(({ results }) => (results.length === 0 ? { calls: [call] } : { text: 'Noted' }))
  const requests = () => parent.dsh.model.requests.filter(isChilds)
  return {
    requests,
    finishStep: slow.open,
    started: async () => parent.dsh.session((await until('the subagent', () => requests()[0])).sessionId),
    reported: () => until('the report', () => JSON.stringify(parent.requests.at(-1).entries).includes('Subtask done')),
  }
}

/** Plays a goal: a tool step that is in flight until the gate opens, a reply, and a round that completes it. */
export function playGoal(session) {
  const slow = gate()
  session.script(async ({ results }) => {
    switch (session.requests.length) {
      case 1:
        return slow.opened.then(() => ({ calls: [todo(1)] }))
      case 3:
        return { calls: [{ name: 'get_goal', input: {} }] }
      case 4: {
        const { id, revision } = JSON.parse(results.at(-1)).goal
        return { calls: [{ name: 'update_goal', input: { goal_id: id, revision, action: 'complete' } }] }
      }
    }
  })
  return slow
}

export async function goalPhases(session) {
  const changes = (await session.events()).filter(({ type }) => type === 'goal/change')
  return [...new Set(changes.map(({ data }) => data.goal?.phase))]
}

/** The model asks the person a question, and then replies. */
export function playQuestion(session) {
  const questions = [{ id: 'q', question: 'Which colour?', options: [{ label: 'Red' }, { label: 'Blue' }] }]
  session.script(
    ({ results }) => results.length === 0 && { calls: [{ name: 'ask_user_question', input: { questions } }] },
  )
}

export async function succeed(session, line) {
  const result = await session.command(line)
  assert.equal(result?.kind, 'success', `${line}: ${result?.text}`)
  return result.text
}

/** Waits until the session has made `count` requests and is idle. */
export async function finishes(session, count) {
  await session.request(count)
  await session.idle()
  assert.equal(session.requests.length, count)
}

/** The session's requests, without the host's own clock and context lines. */
export function shown(session) {
  return session.requests.map(({ model, system, body, entries }) => ({
    model,
    systemAndTools: hash('sha256', JSON.stringify([system, body.tools])),
    entries: entries.filter(({ kind }) => kind !== 'context'),
  }))
}

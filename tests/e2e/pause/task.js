// A scripted task of several steps, and ways to watch its pause.

import assert from 'node:assert/strict'
import { hash } from 'node:crypto'
import { gate, until } from '../../rig/index.ts'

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

/** A session that is paused after that many steps of the task. */
export async function pausedTask(dsh, options = {}, steps = 1) {
  const session = await startTask(dsh, steps, options)
  await succeed(session, '/pause')
  session.finishStep()
  await reaches(session, 'paused')
  return session
}

export async function succeed(session, line) {
  const result = await session.command(line)
  assert.equal(result?.kind, 'success', `${line}: ${result?.text}`)
  return result.text
}

export async function pauseOf(session) {
  return (await session.dsh.get(`/api/pause/session?sessionId=${session.id}`)).body.pause
}

export async function waitingIn(session) {
  return (await pauseOf(session)).waiting.map(({ text }) => text)
}

export function reaches(session, state) {
  return until(`${session.id} to be ${state}`, async () => (await pauseOf(session)).state === state)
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

// Tasks whose provider fails, and what must be true of them afterwards.

import assert from 'node:assert/strict'
import { gate, until } from '../../rig/index.ts'
import { finishes, playTask, shown, startTask, succeed, TASK, TOOL_STEPS } from '../task.js'
import { pauseOf, waitingIn } from './pause.js'

export const MINUTE_MS = 60_000
export const FOLLOW_UP = 'Then do this'

/** The host makes one quick retry in place of five slow ones. */
export const QUICK_RETRY = { mode: 'normal', maxRetries: 1, backoff: { initialDelayMs: 1 } }

export function withOutages(plugins = ['pause'], provider = {}) {
  const patch = [{ id: 'llm-deepseek', config: { retryPolicy: QUICK_RETRY, ...provider } }]
  return { plugins, patch, probe: true, clockAheadMs: 0 }
}

export const FAILURES = {
  rateLimit: { status: 429 },
  server: { status: 503 },
  network: { text: 'Half a rep', hangsUp: true },
  timeout: { status: 408 },
  balance: { status: 402 },
  key: { status: 401 },
}

/** No try comes until a test moves the clock. */
export const AWAY_FOR_AN_HOUR = { status: 429, retryAfterSeconds: 3600 }

export const needsPerson = (cause) => cause === 'balance' || cause === 'key'
export const skip = (dsh, minutes) => dsh.setClock(dsh.now() + minutes * MINUTE_MS)
export const stopTask = (session) => session.dsh.post('/api/pause/stop-task', { sessionId: session.id })

export function outageOf(session) {
  return until(`${session.id} to be held for an outage`, async () => (await pauseOf(session)).outage)
}

export function safeToClose(dsh) {
  return until('closing to be safe', async () => (await dsh.get('/api/pause/status')).body.safeToClose)
}

/** The task, with a follow-up in the queue. From that step on it gets `failure`, until that is cleared. */
export async function failingTask(dsh, failure, step = 1) {
  const [session, queued] = [Object.assign(await dsh.newSession(), { failure }), gate()]
  playTask(session)
  session.script(({ results }) => queued.opened.then(() => results.length >= step - 1 && session.failure))
  await session.prompt(TASK)
  await session.request(1)
  await session.prompt(FOLLOW_UP)
  queued.open()
  return session
}

export async function heldTask(dsh, failure, step) {
  const session = await failingTask(dsh, failure, step)
  await outageOf(session)
  return session
}

export const answered = (session) =>
  shown(session).filter((_, at) => !session.requests[at].failed && !session.requests[at].aborted)

const undisturbed = new WeakMap()

/** Waits for the task and its follow-up, and compares them with a run that never failed. */
export async function endsAsIfNothingFailed(session) {
  const { dsh } = session
  await until(`${session.id} to reach its follow-up`, () => session.requests.at(-1).said.includes(FOLLOW_UP))
  await session.idle()
  if (!undisturbed.has(dsh)) {
    const plain = await failingTask(dsh, undefined)
    await finishes(plain, TOOL_STEPS + 2)
    undisturbed.set(dsh, shown(plain))
  }
  assert.deepEqual(answered(session), undisturbed.get(dsh))
  assert.equal((await session.events()).filter(({ type }) => type === 'tool/call').length, TOOL_STEPS)
  assert.equal((await pauseOf(session)).state, 'off')
}

/** Fails a task in each way at each step, restarts DSH if there is a signal, and lets them all go on. */
export async function outlast(dsh, { failures, steps, signal, beforeRestart }) {
  const tasks = []
  for (const [cause, failure] of Object.entries(failures)) {
    for (const step of steps) tasks.push({ cause, session: await failingTask(dsh, failure, step) })
  }
  for (const { cause, session } of tasks) {
    const outage = await outageOf(session)
    assert.deepEqual([outage.cause, outage.nextTryInMs === null], [cause, needsPerson(cause)])
    assert.deepEqual(await waitingIn(session), [FOLLOW_UP])
  }
  await safeToClose(dsh)
  await beforeRestart?.()
  if (signal) await dsh.restart(signal)

  for (const { session } of tasks) session.failure = undefined
  // Nothing opens these sessions, so they must be found again without a page.
  const passing = tasks.filter(({ cause }) => !needsPerson(cause)).map(({ session }) => session)
  await until('the tasks to go on by themselves', async () => {
    await skip(dsh, 1)
    return passing.every(({ requests }) => requests.at(-1).said.includes(FOLLOW_UP))
  })
  for (const { cause, session } of tasks.filter(({ cause }) => needsPerson(cause))) {
    assert.equal(session.requests.filter(({ failed }) => failed).length, 1)
    assert.equal((await outageOf(session)).cause, cause)
    await succeed(session, '/resume')
  }
  for (const { session } of tasks) await endsAsIfNothingFailed(session)
  assert.doesNotMatch(dsh.process.output, /dsh-bridle/)
}

/** The task, with a follow-up in the queue and on disk. The request of that step stays in flight. */
export async function cutOffTask(dsh, step) {
  const session = await startTask(dsh, step)
  await session.prompt(FOLLOW_UP)
  await session.flush()
  return session
}

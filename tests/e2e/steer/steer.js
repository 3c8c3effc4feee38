// The steer routes and panel, as the tests use them.

import assert from 'node:assert/strict'
import { until } from '../../rig/index.ts'
import { playQuestion } from '../task.js'

export function post(session, route, body = {}) {
  return session.dsh.post(`/api/steer/${route}`, { sessionId: session.id, ...body })
}

/** Gives the receipt. */
export async function send(session, text, mode) {
  const { status, body } = await post(session, 'message', { text, mode })
  assert.equal(status, 200, body.error)
  return body.receipt
}

export async function receiptsOf(session) {
  return (await session.dsh.get(`/api/steer/receipts?sessionId=${session.id}`)).body.receipts
}

export async function receiptOf(session, { id }) {
  return (await receiptsOf(session)).find((receipt) => receipt.id === id)
}

export async function rowsOf(dsh) {
  return (await dsh.get('/api/steer/sessions')).body.sessions
}

export function does(session, kind) {
  const isIt = ({ sessionId, activity }) => sessionId === session.id && activity.kind === kind
  return until(`${session.id} to be ${kind}`, async () => (await rowsOf(session.dsh)).find(isIt))
}

export function needs(session, need) {
  const isIt = (row) => row.sessionId === session.id && row.needs === need
  return until(`${session.id} to need ${need}`, async () => (await rowsOf(session.dsh)).find(isIt))
}

export async function titled(session, title) {
  await session.call('rename', { title })
  return session
}

/** A session whose first request has failed with `status`. Later ones work. */
export async function failedSession(dsh, status, title) {
  const session = await titled(await dsh.newSession(), title)
  session.script(() => session.requests.length === 1 && { status })
  const receipt = await send(session, 'Go')
  await session.request(1)
  return Object.assign(session, { receipt })
}

export async function askingSession(dsh, title) {
  const session = await titled(await dsh.newSession(), title)
  playQuestion(session)
  await session.prompt('Go')
  await does(session, 'answer')
  return session
}

export async function openPanel(page) {
  await page.locator('.bridle-steer-launcher').click()
  const panel = page.locator('.bridle-steer-panel')
  const row = (title) => panel.locator('.bridle-steer-row', { hasText: title })
  return Object.assign(panel, { row, box: panel.locator('.bridle-steer-composer textarea') })
}

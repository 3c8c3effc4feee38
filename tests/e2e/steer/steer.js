// The steer routes and panel, as the tests use them.

import assert from 'node:assert/strict'
import { until } from '../../rig/index.ts'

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

export async function openPanel(page) {
  await page.locator('.bridle-steer-launcher').click()
  const panel = page.locator('.bridle-steer-panel')
  return Object.assign(panel, { box: panel.locator('.bridle-steer-composer textarea') })
}

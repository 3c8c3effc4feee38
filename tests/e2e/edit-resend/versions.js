// The edit routes, as the tests use them.

import assert from 'node:assert/strict'
import { finishes } from '../task.js'

/** A session that has had these prompts answered. */
export async function conversation(dsh, prompts, options) {
  const session = await dsh.newSession(options)
  for (const prompt of prompts) await session.ask(prompt)
  return session
}

export async function outlineOf(session) {
  return (await session.dsh.get(`/api/edit-resend/outline?sessionId=${session.id}`)).body
}

export async function stateOf(session) {
  return (await session.dsh.get(`/api/edit-resend/state?sessionId=${session.id}`)).body
}

/** The message and block that start with `excerpt`. */
export async function find(session, excerpt) {
  const texts = (await outlineOf(session)).turns.flatMap(({ texts }) => texts)
  const { messageId, block } = texts.findLast((text) => text.excerpt.startsWith(excerpt))
  return { messageId, block }
}

export function wish(session, intent, confirmed = false) {
  return session.dsh.post('/api/edit-resend/move', { sessionId: session.id, intent, confirmed })
}

/** Gives the session that the conversation has moved to. */
async function move(session, intent, confirmed) {
  const { body } = await wish(session, intent, confirmed)
  assert.equal(body.kind, 'moved', JSON.stringify(body))
  return session.dsh.session(body.sessionId)
}

export function apply(session, operation, confirmed) {
  return move(session, { kind: 'apply', operation }, confirmed)
}

export async function edit(session, excerpt, text, more = {}) {
  return apply(session, { action: 'edit', ...(await find(session, excerpt)), text, ...more })
}

export async function reroll(session) {
  const version = await apply(session, { action: 'reroll' })
  await finishes(version, 1)
  return version
}

export async function switchTo(session, number) {
  const { id } = (await outlineOf(session)).versions.find((version) => version.number === number)
  return move(session, { kind: 'switch', version: id })
}

/** The sessions that the sidebar shows. It needs the probe. */
export async function visibleSessions(dsh) {
  const archived = await dsh.evaluate((ctx) => ctx.get('workspaceRegistry').archivedSessionIds)
  const sessions = (await dsh.sessions()).filter(({ origin }) => origin !== 'subagent')
  return sessions.map(({ sessionId }) => sessionId).filter((id) => !archived.includes(id))
}

/** Gives a function that lists the sidebar's rows that are new since now. */
export async function watchSidebar(dsh) {
  const before = await visibleSessions(dsh)
  return async () => (await visibleSessions(dsh)).filter((id) => !before.includes(id))
}

/** The conversation in a request, one string for each thing that was said. */
export function spoken({ entries }) {
  return entries.filter(({ kind }) => kind === 'user' || kind === 'assistant').map(({ text }) => text)
}

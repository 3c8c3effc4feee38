// What the soak does, each with its weight. An operation gets the run and one conversation.

import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { until } from '../../rig/index.ts'
import { outlineOf, wish } from '../edit-resend/versions.js'
import { queueOf } from '../holding/queue.js'
import { pauseOf } from '../pause/pause.js'
import { post } from '../steer/steer.js'
import { succeed } from '../task.js'
import { beginWindow, endWindow, statusOf } from '../work-window/window.js'

const steerWith = (mode) => ({
  weight: mode === 'interrupt' ? 5 : 13,
  needs: 'steer',
  run: (soak, record) => sendBySteer(soak, record, mode),
})

export const OPERATIONS = {
  prompt: { weight: 12, run: prompt },
  steer: steerWith('steer'),
  queue: steerWith('queue'),
  interrupt: steerWith('interrupt'),
  cancel: { weight: 3, needs: 'steer', run: (soak, record) => post(soak.sessionOf(record), 'cancel') },
  stop: { weight: 2, run: stop },
  withdraw: { weight: 3, needs: 'steer', run: withdraw },
  resend: { weight: 4, needs: 'steer', run: resend },
  pause: { weight: 6, needs: 'pause', run: (soak, record) => soak.sessionOf(record).command('/pause') },
  resume: { weight: 9, needs: 'pause', run: resume },
  pauseAll: { weight: 2, needs: 'pause', isForAll: true, run: togglePauseAll },
  runNow: { weight: 3, needs: 'work-window', run: runNow },
  goal: { weight: 1.5, run: setGoal },
  subagent: { weight: 2, run: delegate },
  edit: { weight: 5, needs: 'edit-resend', run: edit },
  window: { weight: 4, isForAll: true, run: changeWindow },
  snippet: { weight: 3, needs: 'snippets', run: saveSnippet },
  providerError: { weight: 3, run: (soak) => soak.failures++ },
  rest: { weight: 10, run: (soak) => sleep(soak.random() * 80) },
  toggle: { weight: 0.6, isForAll: true, run: toggle },
  restart: { weight: 2.5, isForAll: true, run: (soak) => soak.restart('SIGTERM') },
  kill: { weight: 4.4, isForAll: true, run: kill },
}

/** The host answers before its log is on disk. From the flush on, a message typed in its own box is owed too. */
async function type(soak, record, message) {
  const session = soak.sessionOf(record)
  await session.prompt(message.text)
  await soak.dsh.evaluate((ctx, id) => ctx.get('sessions').flush(ctx.get('agents').get(id).session), session.id)
  Object.assign(message, { isOwed: true, isJustTyped: true })
}

function prompt(soak, record) {
  return type(soak, record, soak.newMessage(record, 'queue'))
}

/** DSH's own Stop also takes back a prompt that its turn has only just taken, unless that was shown as waiting. */
async function stop(soak, record) {
  const session = soak.sessionOf(record)
  const before = await queueOf(session)
  await session.cancel()
  const after = await queueOf(session)
  const candidates = record.outstanding().filter(({ isJustTyped, text }) => isJustTyped && !after.includes(text))
  const taken = candidates.findLast(({ text }) => !before.includes(text)) ?? candidates[0]
  for (const message of new Set([taken, candidates.find(({ text }) => before.includes(text))]))
    if (message) message.isOwed = false
}

export async function togglePauseAll(soak, record) {
  soak.isAllPaused = !soak.isAllPaused
  if (!soak.isAllPaused) for (const { allowances } of soak.records) allowances.delete('pause')
  await succeed(soak.sessionOf(record), soak.isAllPaused ? '/pause-all' : '/resume-all')
}

async function runNow(soak, record) {
  const sessionId = record.sessionIds.at(-1)
  const task = (await statusOf(soak.dsh)).held.find((held) => held.sessionId === sessionId)
  if (!task || !soak.isInWindow) return
  const session = soak.sessionOf(record)
  const before = session.requests.length
  record.hasRunNow = true
  record.allowances.delete('window')
  assert.equal((await soak.dsh.post('/api/work-window/run-now', { sessionId })).status, 200)
  if (task.alsoPaused || task.messages.length === 0 || soak.disabled) return
  await until(`${sessionId} to run now`, () => session.requests.length > before)
}

/** The model never completes it, so the soak clears it a few operations later. */
async function setGoal(soak, record) {
  if (record.goalUntil) return
  record.goalUntil = soak.counts.operations + 8
  await soak.sessionOf(record).command('/goal Keep going')
}

function delegate(soak, record) {
  const message = soak.newMessage(record, 'delegate')
  soak.toDelegate.add(message.text)
  return type(soak, record, message)
}

async function sendBySteer(soak, record, mode) {
  const message = soak.newMessage(record, mode)
  const session = soak.sessionOf(record)
  const { status, body } = await post(session, 'message', { text: message.text, mode, requestId: message.text })
  assert.equal(status, 200, body.error)
  message.isOwed = true
  if (mode !== 'interrupt') return
  const queued = (await soak.receiptsOf(record)).filter(
    (receipt) => receipt.mode === 'queue' && receipt.state === 'pending',
  )
  message.aheadOf = queued.map(({ text }) => text)
}

async function withdraw(soak, record) {
  const receipt = soak.pick((await soak.receiptsOf(record)).filter(({ state }) => state === 'pending'))
  if (!receipt) return
  const { body } = await post(soak.sessionOf(record), 'withdraw', { id: receipt.id })
  if (body.ok) Object.assign(record.messages.get(receipt.text), { isOwed: false, isWithdrawn: true })
  else assert.equal(body.code, 'too-late')
}

/** Sends again all that shows as not delivered. */
export async function resend(soak, record) {
  for (const { id, text } of (await soak.receiptsOf(record)).filter(({ state }) => state === 'failed')) {
    record.messages.get(text).keepsPlace = false
    soak.counts.resent++
    assert.equal((await post(soak.sessionOf(record), 'resend', { id })).status, 200)
  }
}

export async function resume(soak, record) {
  const session = soak.sessionOf(record)
  const { state, waiting } = await pauseOf(session)
  const before = session.requests.length
  record.allowances.delete('pause')
  await session.command('/resume')
  if (!['paused', 'waiting'].includes(state) || waiting.length === 0 || soak.isInWindow || soak.disabled) return
  await until(`${session.id} to go on after /resume`, () => session.requests.length > before)
}

/** Edits or rerolls the last prompt. What it replaces stays in the old version. */
async function edit(soak, record) {
  // So would a message that was not delivered, which only steer can show, and only before the edit.
  if (soak.disabled === 'steer') await toggle(soak)
  await resend(soak, record)
  const session = soak.sessionOf(record)
  const { turns } = await outlineOf(session)
  const turn = turns.pop()
  if (!turn?.promptId) return
  const message = soak.random() < 0.6 && soak.newMessage(record, 'edit')
  const operation = message ? { action: 'edit', messageId: turn.promptId, text: message.text } : { action: 'reroll' }
  const { body } = await wish(session, { kind: 'apply', operation }, true)
  assert.equal(body.kind, 'moved', JSON.stringify(body))
  record.sessionIds.push(body.sessionId)
  if (message) message.isOwed = true
  // A carried steer waits in the queue behind its prompt, where a new steer can pass it.
  const kept = turns.flatMap(({ texts }) => texts.map(({ excerpt }) => excerpt))
  for (const each of record.messages.values())
    if (each.mode === 'steer' && !kept.includes(each.text)) each.keepsPlace = false
  await soak.settleOldVersion(record, session, kept)
}

export async function changeWindow(soak) {
  const { dsh } = soak
  soak.isInWindow = !soak.isInWindow
  if (soak.isInWindow) return beginWindow(dsh).then(() => soak.expectWindow())
  const { held = [] } = await statusOf(dsh)
  const due = held.filter(({ alsoPaused, messages }) => !alsoPaused && messages.length > 0 && !soak.disabled)
  const counts = due.map(({ sessionId }) => [dsh.session(sessionId), dsh.session(sessionId).requests.length])
  soak.expectWindow()
  await endWindow(dsh)
  for (const [session, before] of counts) await until(`${session.id} to wake`, () => session.requests.length > before)
}

async function saveSnippet(soak, record) {
  const message = soak.newMessage(record, 'snippet')
  soak.snippetsToSave.add(message.text)
  await type(soak, record, message)
}

export async function toggle(soak) {
  const name = soak.disabled ?? soak.pick(soak.dsh.options.plugins)
  soak.disabled = soak.disabled ? undefined : name
  for (const { trail } of soak.records) trail.push(` ${name} ${soak.disabled ? 'off' : 'on'}`)
  for (const record of soak.records) if (name === 'pause') record.allowances.delete('pause')
  if (soak.disabled) soak.expectWindow()
  await soak.dsh.reconfigure(
    { disabled: soak.disabled ? [name] : [] },
    async () => (await soak.isOn(name)) === !soak.disabled,
  )
  soak.expectWindow()
  if (name === 'steer' && !soak.disabled) for (const record of soak.records) await soak.receiptsOf(record)
}

/** The kill races a send, which is owed only if its answer came back. */
async function kill(soak, record) {
  const mode = soak.pick(['steer', 'queue', 'interrupt'])
  const racing = soak.disabled === 'steer' ? undefined : sendBySteer(soak, record, mode).catch(() => {})
  await sleep(soak.random() * 30)
  await soak.restart('SIGKILL', racing)
}

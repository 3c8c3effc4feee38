// What the soak does, each with its weight. An operation gets the run and one conversation.

import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { until } from '../../rig/index.ts'
import { outlineOf, wish } from '../edit-resend/versions.js'
import { pauseOf } from '../pause/pause.js'
import { post } from '../steer/steer.js'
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
  withdraw: { weight: 3, needs: 'steer', run: withdraw },
  resend: { weight: 4, needs: 'steer', run: resend },
  pause: { weight: 6, needs: 'pause', run: (soak, record) => soak.sessionOf(record).command('/pause') },
  resume: { weight: 9, needs: 'pause', run: resume },
  edit: { weight: 5, needs: 'edit-resend', run: edit },
  window: { weight: 4, isForAll: true, run: changeWindow },
  snippet: { weight: 3, needs: 'snippets', run: saveSnippet },
  providerError: { weight: 3, run: (soak) => soak.failures++ },
  rest: { weight: 10, run: (soak) => sleep(soak.random() * 80) },
  toggle: { weight: 0.6, isForAll: true, run: toggle },
  restart: { weight: 1, isForAll: true, run: (soak) => soak.restart('SIGTERM') },
  kill: { weight: 4.4, isForAll: true, run: kill },
}

/** The host's own prompt is Bridle's to keep only while a pause or the window shows it as waiting. */
async function prompt(soak, record) {
  const message = Object.assign(soak.newMessage(record, 'queue'), { isHosts: true })
  await soak.sessionOf(record).prompt(message.text)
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

async function resend(soak, record) {
  const receipt = soak.pick((await soak.receiptsOf(record)).filter(({ state }) => state === 'failed'))
  if (!receipt) return
  Object.assign(record.messages.get(receipt.text), { isOwed: true, keepsPlace: false })
  assert.equal((await post(soak.sessionOf(record), 'resend', { id: receipt.id })).status, 200)
}

export async function resume(soak, record) {
  const session = soak.sessionOf(record)
  const { state, waiting } = await pauseOf(session)
  const before = session.requests.length
  record.allowances.delete('pause')
  await session.command('/resume')
  if (state !== 'paused' || waiting.length === 0 || soak.isInWindow || soak.disabled) return
  await until(`${session.id} to go on after /resume`, () => session.requests.length > before)
}

/** Edits or rerolls the last prompt. What it replaces stays in the old version. */
async function edit(soak, record) {
  // So does a message that was not delivered, which only steer can show, and only before the edit.
  if (soak.disabled === 'steer') await toggle(soak)
  const session = soak.sessionOf(record)
  const { turns } = await outlineOf(session)
  const turn = turns.pop()
  if (!turn?.promptId) return
  const message = soak.random() < 0.6 && Object.assign(soak.newMessage(record, 'edit'), { isHosts: true })
  const operation = message ? { action: 'edit', messageId: turn.promptId, text: message.text } : { action: 'reroll' }
  const { body } = await wish(session, { kind: 'apply', operation })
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
  const message = Object.assign(soak.newMessage(record, 'snippet'), { isHosts: true })
  soak.snippetsToSave.add(message.text)
  await soak.sessionOf(record).prompt(message.text)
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

// What the soak does, each with its weight. An operation gets the run and one conversation.

import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { until } from '../../rig/index.ts'
import { isMid } from '../../rig/setup.ts'
import { outlineOf, stateOf, watchSidebar, wish } from '../edit-resend/versions.js'
import { queueOf } from '../holding/queue.js'
import { pauseOf } from '../pause/pause.js'
import { post } from '../steer/steer.js'
import { succeed } from '../task.js'
import { beginWindow, endWindow, statusOf } from '../work-window/window.js'

const steerWith = (mode) => ({
  weight: mode === 'interrupt' ? 5 : 13,
  needs: 'steer',
  mayEndTask: mode === 'interrupt',
  run: (soak, record) => sendBySteer(soak, record, mode),
})

const MAY_KILL = { isForAll: true, mayEndTask: true }

export const OPERATIONS = {
  prompt: { weight: 12, run: prompt },
  steer: steerWith('steer'),
  queue: steerWith('queue'),
  interrupt: steerWith('interrupt'),
  cancel: {
    weight: 3,
    needs: 'steer',
    mayEndTask: true,
    run: (soak, record) => post(soak.sessionOf(record), 'cancel'),
  },
  stop: { weight: 2, mayEndTask: true, run: stop },
  withdraw: { weight: 3, needs: 'steer', run: withdraw },
  resend: { weight: 4, needs: 'steer', run: resend },
  pause: { weight: 6, needs: 'pause', run: (soak, record) => soak.sessionOf(record).command('/pause') },
  resume: { weight: 9, needs: 'pause', run: resume },
  pauseAll: { weight: 2, needs: 'pause', isForAll: true, run: togglePauseAll },
  runNow: { weight: 3, needs: 'work-window', run: runNow },
  goal: { weight: 1.5, run: setGoal },
  subagent: { weight: 2, run: delegate },
  edit: { weight: 5, needs: 'edit-resend', mayEndTask: true, run: (soak, record) => edit(soak, record) },
  killedEdit: { weight: 1.5, needs: 'edit-resend', isForAll: true, mayEndTask: true, run: killedEdit },
  lookAround: { weight: 3, needs: 'edit-resend', mayEndTask: true, run: lookAround },
  window: { weight: 4, isForAll: true, run: changeWindow },
  snippet: { weight: 3, needs: 'snippets', run: saveSnippet },
  snipSend: { weight: 2, needs: 'snippets', run: sendSnippet },
  newConfig: { weight: 0.6, needs: 'work-window', isForAll: true, run: changeConfig },
  fileWork: { weight: 4, needs: 'edit-resend', ...MAY_KILL, run: (soak) => soak.workspace.work() },
  byHand: { weight: 0.7, run: (soak) => soak.workspace.changeByHand() },
  restore: { weight: 4, needs: 'edit-resend', ...MAY_KILL, run: (soak) => soak.workspace.restoreAndUndo() },
  spend: { weight: 6, needs: 'work-window', run: (soak) => soak.spending.act() },
  providerError: { weight: 3, run: (soak) => soak.failures++ },
  // DSH retries neither. The first waits for Resume, and the second is tried again by itself.
  outage: { weight: 4, needs: 'pause', run: (soak) => soak.outages.push({ status: soak.pick([402, 408]) }) },
  rest: { weight: 10, run: (soak) => sleep(soak.random() * 80) },
  toggle: { weight: 0.6, isForAll: true, mayEndTask: true, run: toggle },
  restart: { weight: 2.5, isForAll: true, mayEndTask: true, run: (soak) => soak.restart('SIGTERM') },
  kill: { weight: 3, isForAll: true, mayEndTask: true, run: kill },
}

/** The host answers before its log is on disk. From the flush on, a message typed in its own box is owed too. */
async function type(soak, record, message) {
  const session = soak.sessionOf(record)
  await session.prompt(message.text)
  await session.flush()
  Object.assign(message, { isOwed: true, isJustTyped: true })
}

function prompt(soak, record) {
  return type(soak, record, soak.newMessage(record, 'queue'))
}

/** DSH's own Stop also takes back a prompt that its turn has only just taken, unless that was shown as waiting. */
async function stop(soak, record) {
  const session = soak.sessionOf(record)
  const before = await queueOf(session)
  await pressStop(session)
  const after = await queueOf(session)
  const candidates = record.outstanding().filter(({ isJustTyped, text }) => isJustTyped && !after.includes(text))
  const taken = candidates.findLast(({ text }) => !before.includes(text)) ?? candidates[0]
  for (const message of new Set([taken, candidates.find(({ text }) => before.includes(text))]))
    if (message) message.isOwed = false
}

/**
 * On 0.1 the button can leave a turn with no end in the log, which would hide such a fault of ours. So there the soak
 * makes the button's call itself, with the cause frozen: see `hosts/stop.full.test.js`.
 */
function pressStop(session) {
  const { dsh, id } = session
  if (!dsh.isOld && !isMid(dsh.host)) return session.cancel()
  const cancel = (ctx, id) =>
    ctx
      .get('agents')
      .get(id)
      .cancel(Object.freeze({ kind: 'user' }), { keepInbox: true })
  return dsh.evaluate(cancel, id)
}

export async function togglePauseAll(soak, record) {
  soak.isAllPaused = !soak.isAllPaused
  if (!soak.isAllPaused) for (const { allowances } of soak.records) allowances.delete('pause')
  await succeed(soak.sessionOf(record), soak.isAllPaused ? '/pause-all' : '/resume-all')
}

const isScriptedFailure = (message) => message?.includes('scripted failure')

/**
 * Waits for a session that the window has let go to make a request. One that was already under way may fail instead,
 * and then the rest waits for a person, as it would have with no window: see `work-window/gate.test.js`.
 */
function goesOn(soak, session, { requestsBefore, lookedAt }) {
  const isConversation = soak.records.some(({ sessionIds }) => sessionIds.at(-1) === session.id)
  const hasFailedSince = async () => {
    if (!isConversation || !session.requests.at(-1)?.failed) return false
    if (soak.disabled !== 'pause' && (await pauseOf(session)).outage) return true
    const end = (await session.events()).findLast(({ type }) => type === 'turn/end')
    return end?.time >= lookedAt && isScriptedFailure(end.data.reason.error?.message)
  }
  return until(
    `${session.id} to go on after the window`,
    () => session.requests.length > requestsBefore || hasFailedSince(),
  )
}

async function runNow(soak, record) {
  const sessionId = record.sessionIds.at(-1)
  const lookedAt = soak.dsh.now()
  const task = (await statusOf(soak.dsh)).held.find((held) => held.sessionId === sessionId)
  if (!task || !soak.isInWindow) return
  const session = soak.sessionOf(record)
  const requestsBefore = session.requests.length
  record.hasRunNow = true
  record.allowances.delete('window')
  assert.equal((await soak.dsh.post('/api/work-window/run-now', { sessionId })).status, 200)
  if (task.alsoPaused || task.messages.length === 0 || soak.disabled) return
  await goesOn(soak, session, { requestsBefore, lookedAt })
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

/** Edits or retries any prompt, perhaps with the later ones. What it drops stays in the old version. */
async function edit(soak, record, send = wish) {
  const session = soak.sessionOf(record)
  const { turns } = await outlineOf(session)
  const at = soak.random() < 0.6 ? turns.length - 1 : Math.floor(soak.random() * turns.length)
  const messageId = turns[at]?.promptId
  if (!messageId) return
  const cascade = soak.pick(['truncate', 'preserve'])
  const message = soak.random() < 0.6 && soak.newMessage(record, 'edit')
  const operation = { messageId, cascade, ...(message ? { action: 'edit', text: message.text } : { action: 'retry' }) }
  // What is sent again comes ahead of the queue, and a carried steer waits behind it, where a new one can pass it.
  const kept = turns.slice(0, at).flatMap(({ texts }) => texts.map(({ excerpt }) => excerpt))
  for (const each of record.messages.values())
    if (each.mode === 'steer' && !kept.includes(each.text)) each.keepsPlace = false
  await soak.settleOldVersion(record, session, kept)
  const { body } = await send(session, { kind: 'apply', operation }, true)
  if (body.kind === 'undone') return
  if (message) message.isOwed = true
  assert.equal(body.kind, 'moved', JSON.stringify(body))
  record.sessionIds.push(body.sessionId)
  await soak.settleOldVersion(record, session, kept)
}

/** Kills DSH during an edit, which must then have been made, or be offered as unsent, or never have begun. */
function killedEdit(soak, record) {
  return edit(soak, record, async (session, intent) => {
    const sidebar = await watchSidebar(soak.dsh)
    const answer = wish(session, intent, true).catch(() => undefined)
    await sleep(soak.random() * 120)
    await soak.dsh.stop('SIGKILL')
    soak.counts.kills++
    const answered = await answer
    await soak.dsh.start()
    const { unsent, movedTo } = await stateOf(session)
    assert.deepEqual(await sidebar(), movedTo ? [movedTo] : [])
    if (answered) assert.equal(answered.body.sessionId, movedTo)
    soak.counts.editsCutOff += Number(!answered)
    const offer = unsent.find(({ text }) => text === intent.operation.text)
    if (offer) return wish(soak.dsh.session(offer.sessionId), { kind: 'apply', operation: offer.operation }, true)
    return { body: movedTo ? { kind: 'moved', sessionId: movedTo } : { kind: 'undone' } }
  })
}

/** Looks at another version and comes back, which must run nothing there and lose nothing here. */
async function lookAround(soak, record) {
  const session = soak.sessionOf(record)
  const { versions } = await outlineOf(session)
  const other = soak.pick(versions.filter(({ current }) => !current))
  if (!other) return
  const go = async (from, { id }) => {
    const { body } = await wish(from, { kind: 'switch', version: id }, true)
    assert.equal(body.kind, 'moved', JSON.stringify(body))
    record.sessionIds = [...record.sessionIds.filter((it) => it !== body.sessionId), body.sessionId]
    return soak.dsh.session(body.sessionId)
  }
  const away = await go(session, other)
  assert.equal(await away.isRunning(), false)
  await go(
    away,
    versions.find(({ current }) => current),
  )
  // A copy, which 0.1 needs, has its steers in the queue.
  for (const each of record.outstanding()) each.keepsPlace = false
}

export async function changeWindow(soak) {
  const { dsh } = soak
  soak.isInWindow = !soak.isInWindow
  if (soak.isInWindow) return beginWindow(dsh).then(() => soak.expectWindow())
  const lookedAt = dsh.now()
  const { held = [] } = await statusOf(dsh)
  // A task that failed as it was woken stays listed until a person acts. Its messages are still owed at the round's end.
  const waking = held.filter(({ problem }) => !isScriptedFailure(problem))
  const due = waking.filter(({ alsoPaused, messages }) => !alsoPaused && messages.length > 0 && !soak.disabled)
  const counts = due.map(({ sessionId }) => [dsh.session(sessionId), dsh.session(sessionId).requests.length])
  soak.expectWindow()
  const skips = soak.disabled !== 'work-window' && soak.random() < 0.25
  if (skips) assert.equal((await dsh.post('/api/work-window/skip', {})).status, 200)
  else await endWindow(dsh)
  for (const [session, requestsBefore] of counts) await goesOn(soak, session, { requestsBefore, lookedAt })
}

async function saveSnippet(soak, record) {
  const message = soak.newMessage(record, 'snippet')
  soak.snippetsToSave.add(message.text)
  await type(soak, record, message)
}

async function sendSnippet(soak, record) {
  const message = soak.newMessage(record, 'queue')
  const session = soak.sessionOf(record)
  await succeed(session, '/snip save template {{words}}')
  await succeed(session, `/snip send template words=${message.text}`)
  message.isOwed = true
}

/** A new config applies in place, so it must let nothing go that is held. */
async function changeConfig(soak, record) {
  const { dsh } = soak
  const config = dsh.options.config['work-window']
  const dayBudget = (config.dayBudget ?? 1_000_000) + 1
  const hasEffect = async () =>
    (await succeed(soak.sessionOf(record), '/budget')).replaceAll(',', '').includes(dayBudget)
  await dsh.reconfigure({ config: { 'work-window': { ...config, dayBudget } } }, hasEffect)
}

export async function toggle(soak) {
  const name = soak.disabled ?? soak.pick(soak.dsh.options.plugins)
  // Nothing caps a task while the plugin is off.
  if (name === 'work-window' && !soak.disabled) await soak.spending.end()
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

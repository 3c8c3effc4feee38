// A schedule that pauses in every even hour, and a host clock that jumps from one hour to the next.

import { until } from '../../rig/index.ts'

const HOUR_MS = 3_600_000
export const WAKE_NOTICE = 'The window has ended.'

export const CONFIG = {
  timeZone: 'UTC',
  pauseWindows: Array.from({ length: 12 }, (_, index) => `${index * 2}:00-${index * 2 + 1}:00`),
  workdays: ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'],
  calendar: 'none',
  confirmDuringPause: false,
  wakeNotice: WAKE_NOTICE,
  // Every test's sessions share one workspace.
  oneAtATime: false,
}

function nextHour(now, state) {
  const hour = Math.floor(now / HOUR_MS) + 1
  return (hour % 2 === (state === 'paused' ? 0 : 1) ? hour : hour + 1) * HOUR_MS
}

/** Options for a host that starts with a working hour ahead of it. */
export function withWindow(plugins, config = {}) {
  const clockAheadMs = nextHour(Date.now(), 'working') - Date.now()
  return { plugins, probe: true, clockAheadMs, config: { 'work-window': { ...CONFIG, ...config } } }
}

export function beginWindow(dsh) {
  return dsh.setClock(nextHour(dsh.now(), 'paused'))
}

/** Jumps to `inMs` before the window's end. */
export function endWindow(dsh, inMs = 0) {
  return dsh.setClock(nextHour(dsh.now(), 'working') - inMs)
}

export async function statusOf(dsh, query = '') {
  return (await dsh.get(`/api/work-window/status?${query}`)).body
}

/** Waits until the window holds that many messages of the session, with its log on disk. */
export function isHeld(session, messages = 0) {
  const isIt = (task) => task.sessionId === session.id && task.messages.length === messages
  return until(`${session.id} to be held`, async () => (await statusOf(session.dsh)).held.find(isIt))
}

/** Waits until the window no longer lists the session. */
export function isLetGo({ dsh, id }) {
  const isAnother = ({ sessionId }) => sessionId !== id
  return until('the window to let go', async () => (await statusOf(dsh)).held.every(isAnother))
}

/** Changes the config of the running plugin, and waits for it to take effect. */
export async function reconfigure(dsh, changes, hasTakenEffect) {
  await dsh.reconfigure({ config: { 'work-window': { ...CONFIG, ...changes } } }, async () =>
    hasTakenEffect(await statusOf(dsh)),
  )
}

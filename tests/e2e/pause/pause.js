// Ways to pause a session, and to watch its pause.

import { until } from '../../rig/index.ts'
import { startTask, succeed } from '../task.js'

/** A session that is paused after that many steps of the task. */
export async function pausedTask(dsh, options = {}, steps = 1) {
  const session = await startTask(dsh, steps, options)
  await succeed(session, '/pause')
  session.finishStep()
  await reaches(session, 'paused')
  return session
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

// Runs the built `dsh-log`, and asks a host for its own reading of a session.

import { execFileSync, spawnSync } from 'node:child_process'
import { setup } from '../../rig/index.ts'

export function dshLog(dsh, ...args) {
  const options = { encoding: 'utf8', maxBuffer: 1 << 28 }
  const { status, stdout } = spawnSync(setup.dshLog, [...args, '--json', '--home', dsh.home.path], options)
  return { status, output: JSON.parse(stdout) }
}

/** Gives the sessions' ids. */
export function writeGeneratedSessions(dsh, format, count) {
  execFileSync(setup.writeSessions, [dsh.home.path, dsh.home.workspace, `${format}`, `${count}`])
  return Array.from({ length: count }, (_, seed) => `generated-${seed}`)
}

/** Loads the session, and gives the messages that the host derives. It needs the probe. */
export function derivedMessages(dsh, id) {
  return dsh.evaluate(async (ctx, sessionId) => {
    const opened = await (ctx.get('sessionController')?.resolveAgent(sessionId) ??
      ctx.get('apiProxy').sessions.models({ rpcId: 'r', payload: { sessionId } }))
    const session = ctx.get('agents').get(sessionId)?.session
    if (!session) throw new Error(opened.error?.message ?? opened.result.error.message)
    return session
      .deriveMessages()
      .map(({ id, role, source, content }) => ({ id, role, sourceKind: source.kind, content }))
  }, id)
}

/** Waits until the host has written all of a loaded session to its log. It needs the probe. */
export function flush({ dsh, id }) {
  return dsh.evaluate((ctx, sessionId) => ctx.get('sessions').flush(ctx.get('sessions').get(sessionId)), id)
}

/** The faults of every log in the home. */
export function faultsIn(dsh) {
  return dshLog(dsh, 'check').output.flatMap(
    ({ path, faults, error }) => error ?? faults.map((fault) => ({ path, ...fault })),
  )
}

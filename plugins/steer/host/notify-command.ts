// Runs the person's own program for each alert.

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Plugin } from '../../kit/host/plugin.ts'
import type { Alert } from '../addon.d.ts'

const TIME_LIMIT_MS = 10_000

/** One runs at a time, so that an outage of fifty sessions does not start fifty programs at once. */
export function startNotifying(plugin: Plugin): (command: string[], alert: Alert) => void {
  const stop = new AbortController()
  plugin.ctx.effect(() => () => stop.abort())
  let last: Promise<unknown> = Promise.resolve()
  return ([program, ...args], { sessionId, title, state, since }) => {
    if (!program) return
    const event = { sessionId, title, state, time: new Date(since).toISOString() }
    const running = last.then(() => run(program, args, `${JSON.stringify(event)}\n`, stop.signal))
    last = running.catch(() => {})
    plugin.attempt('run notifyCommand', () => running)
  }
}

/** Its arguments and its output may hold a token, so a failure names neither. */
async function run(program: string, args: string[], input: string, stopped: AbortSignal): Promise<void> {
  if (stopped.aborted) return
  const overdue = AbortSignal.timeout(TIME_LIMIT_MS)
  const signal = AbortSignal.any([stopped, overdue])
  const child = spawn(program, args, {
    stdio: ['pipe', 'ignore', 'ignore'],
    signal,
    killSignal: 'SIGKILL',
    windowsHide: true,
  })
  // A program need not read its input.
  child.stdin?.on('error', () => {}).end(input)
  try {
    const [code, killedBy] = await once(child, 'exit')
    if (code !== 0) throw new Error(`${program} ended with ${code ?? killedBy}`)
  } catch (error) {
    if (overdue.aborted) throw new Error(`${program} was stopped after ${TIME_LIMIT_MS / 1000} s`)
    if (!stopped.aborted) throw error
  }
}

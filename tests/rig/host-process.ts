// One run of the `dsh` command.

import { type ChildProcess, spawn } from 'node:child_process'
import { randomInt } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import { createServer } from 'node:net'
import type { ProbeAnswer, ProbeCall } from './probe.ts'
import type { Host } from './setup.ts'
import { PATIENCE_MS } from './wait.ts'

const LATER = import.meta.resolve('./later/load.ts')
const SHUTDOWN = import.meta.resolve('./shutdown.ts')

const running = new Set<ChildProcess>()

// A test that fails halfway must not leave a host behind.
process.on('exit', () => {
  for (const child of running) child.kill('SIGKILL')
})

/** Windows has no signals. `BRIDLE_NO_SIGNALS` in a process's environment tries its way of stopping on any system. */
function hasSignals(env: NodeJS.ProcessEnv): boolean {
  return process.platform !== 'win32' && !env.BRIDLE_NO_SIGNALS
}

export class HostProcess {
  /** All that it has printed, on both streams. */
  output = ''
  /** Gives the exit code, or `null` if a signal ended it. */
  readonly exited: Promise<number | null>
  readonly #child: ChildProcess
  readonly #news = new EventEmitter()
  readonly #hasSignals: boolean
  #probeCalls = 0

  constructor(host: Host, args: string[], options: { cwd: string; env: NodeJS.ProcessEnv }) {
    this.#hasSignals = hasSignals(options.env)
    const modules = [...(host.isLater ? [LATER] : []), ...(this.#hasSignals ? [] : [SHUTDOWN])]
    const preload = modules.map((url) => `--import=${url}`)
    const child = spawn(process.execPath, [...preload, host.entry, ...args], {
      ...options,
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    })
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => {
        this.output += text
        this.#news.emit('change')
      })
    }
    running.add(child)
    this.#child = child
    this.exited = once(child, 'exit').then(([code]) => {
      running.delete(child)
      this.#news.emit('change')
      return code
    })
  }

  get isRunning(): boolean {
    return running.has(this.#child)
  }

  get pid(): number | undefined {
    return this.#child.pid
  }

  /** Settles as soon as it has printed `text` or exited, so that the time of a start is exact. */
  async printed(text: string): Promise<void> {
    const signal = AbortSignal.timeout(PATIENCE_MS)
    while (this.isRunning && !this.output.includes(text)) await once(this.#news, 'change', { signal })
  }

  /** `SIGTERM` is a clean shutdown, on Windows too. */
  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    // The callback takes the error that sending gives when the process has already ended.
    if (signal === 'SIGTERM' && !this.#hasSignals) this.#child.send(signal, () => {})
    else this.#child.kill(signal)
    const overdue = setTimeout(() => this.#child.kill('SIGKILL'), PATIENCE_MS)
    return this.exited.finally(() => clearTimeout(overdue))
  }

  /** Needs the probe plugin, and `clock.ts`. */
  async setClockAhead(milliseconds: number): Promise<void> {
    await this.evaluate('(_, ahead) => void (process.env.BRIDLE_CLOCK_AHEAD_MS = ahead)', String(milliseconds))
  }

  /** Needs the probe plugin. */
  evaluate(source: string, argument: unknown): Promise<unknown> {
    const call: ProbeCall = { id: ++this.#probeCalls, source, argument }
    return new Promise((resolve, reject) => {
      const listen = ({ id, value, error }: ProbeAnswer) => {
        if (id !== call.id) return
        this.#child.off('message', listen)
        if (error === undefined) resolve(value)
        else reject(new Error(error))
      }
      this.#child.on('message', listen).send(call)
      void this.exited.then(() => reject(new Error(`DSH exited:\n${this.output}`)))
    })
  }
}

/** A port below those that the system hands out, so that it is still free after a restart. */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(12_000, 32_000)
    const server = createServer().listen(port, '127.0.0.1')
    const isFree = await once(server, 'listening').then(Boolean, () => false)
    await new Promise((resolve) => server.close(resolve))
    if (isFree) return port
  }
}

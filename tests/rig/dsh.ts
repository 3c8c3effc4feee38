// A real `dsh web` on loopback, with packed plugins, a throwaway home and a scripted model.

import { randomUUID } from 'node:crypto'
import { rmSync } from 'node:fs'
import { Home, type PatchRow } from './home.ts'
import { freePort, HostProcess } from './host-process.ts'
import { ScriptedModel } from './model.ts'
import { Session, type SessionSummary } from './session.ts'
import { type Host, isMid, isOld, setup } from './setup.ts'
import { until } from './wait.ts'

export interface DshOptions {
  plugins?: readonly string[]
  /** Each plugin's config, by its name. */
  config?: Record<string, object>
  /** Plugins that are installed and switched off. */
  disabled?: readonly string[]
  /** Changes to the host's own rows. */
  patch?: PatchRow[]
  env?: NodeJS.ProcessEnv
  /** Modules that Node loads before DSH. */
  preload?: readonly string[]
  /** Makes `evaluate` work. */
  probe?: boolean
  /** How far the host's `Date.now()` runs ahead. With `probe`, `setClock` moves it. */
  clockAheadMs?: number
}

/** Unless a test says otherwise, nothing depends on the hour and nothing leaves loopback. */
const SAFE_CONFIG: Record<string, object> = { 'work-window': { pauseWindows: [], holidaySync: false } }

const CLOCK = import.meta.resolve('./clock.ts')

export class Dsh {
  readonly home: Home
  readonly model: ScriptedModel
  host: Host
  options: DshOptions
  /** The URL that DSH printed, which logs a browser in. */
  loginUrl = ''
  cookie = ''
  #port: number | undefined
  #process: HostProcess | undefined
  #isInstalled: boolean

  /** With `first`, it is a second process on the home of that one, and with its model. */
  constructor(host: Host, options: DshOptions = {}, first?: Dsh) {
    this.home = first?.home ?? new Home()
    this.model = first?.model ?? new ScriptedModel()
    this.#isInstalled = first !== undefined
    this.host = host
    this.options = options
  }

  get isOld(): boolean {
    return isOld(this.host)
  }

  /** The log format that it writes. */
  get format(): number {
    return this.isOld ? 0 : isMid(this.host) ? 3 : 4
  }

  get url(): string {
    return `http://127.0.0.1:${this.#port}`
  }

  /** The latest `dsh web`. Its `output` is what the terminal would show. */
  get process(): HostProcess {
    if (!this.#process) throw new Error('DSH has not been started')
    return this.#process
  }

  /** Puts the plugins in the home, as `start` does the first time. */
  async install(): Promise<void> {
    if (!this.#isInstalled) await this.home.install(this.host, this.options.plugins ?? [])
    this.#isInstalled = true
  }

  async start(): Promise<void> {
    await this.install()
    this.configure({})
    // The port stays, since 0.2 tells the model its URL and ties the login cookie to it.
    this.#port ??= await freePort()
    const web = await this.run(['web', '--no-open', '--host', '127.0.0.1', '--port', String(this.#port)])
    this.#process = web
    await web.printed(this.url)
    await until('DSH to answer', async () => !web.isRunning || (await this.#logIn(web.output)))
    if (!web.isRunning) throw new Error(`DSH exited:\n${web.output}`)
  }

  /** Runs any `dsh` command in this home, against the scripted model. */
  async run(args: string[]): Promise<HostProcess> {
    await this.model.start()
    const { clockAheadMs, preload = [] } = this.options
    const imports = clockAheadMs === undefined ? preload : [CLOCK, ...preload]
    const env = {
      ...this.home.env(),
      // Node keeps one compiled copy of each file, and the two would take turns to replace it.
      ...(this.host.isLater && { NODE_COMPILE_CACHE: `${setup.compileCache}-later` }),
      DEEPSEEK_BASE_URL: this.model.url,
      DEEPSEEK_API_KEY: 'scripted',
      NODE_OPTIONS: imports.map((url) => `--import=${url}`).join(' '),
      ...(clockAheadMs !== undefined && { BRIDLE_CLOCK_AHEAD_MS: `${clockAheadMs}` }),
      ...this.options.env,
    }
    return new HostProcess(this.host, args, { cwd: this.home.workspace, env })
  }

  async #logIn(output: string): Promise<boolean> {
    this.loginUrl = output.match(new RegExp(`(${this.url}\\S*)\\s`))?.[1] ?? ''
    if (!this.loginUrl) return false
    const response = await fetch(this.loginUrl, { redirect: 'manual' })
    await response.body?.cancel()
    this.cookie = response.headers.getSetCookie()[0]?.split(';')[0] ?? ''
    return Boolean(await this.sessions())
  }

  /** `SIGTERM` is a clean shutdown, and `SIGKILL` a crash. */
  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    await this.#process?.stop(signal)
  }

  async restart(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    await this.stop(signal)
    await this.start()
  }

  /** Opens the same home with another release, and installs the plugins for it. */
  async moveTo(host: Host): Promise<void> {
    await this.stop()
    rmSync(this.home.profile(), { recursive: true })
    this.host = host
    this.#isInstalled = false
    await this.start()
  }

  async close(): Promise<void> {
    await this.stop('SIGKILL')
    this.model.close()
    this.home.remove()
  }

  /** Changes the options of the running host, and waits until `hasEffect`. */
  async reconfigure(changes: DshOptions, hasEffect: () => unknown): Promise<void> {
    // A host's watcher misses a write that comes right after another.
    const again = setInterval(() => this.configure({}), 3000)
    this.configure(changes)
    await until(`${JSON.stringify(changes)} to take effect`, hasEffect).finally(() => clearInterval(again))
  }

  /** Changes the options for the next start. */
  configure(changes: DshOptions, profile = 'web'): void {
    this.options = { ...this.options, ...changes }
    const { plugins = [], config = {}, disabled = [], patch = [], probe } = this.options
    const rows: PatchRow[] = plugins.map((name) => ({
      id: `bridle-${name}`,
      config: { ...SAFE_CONFIG[name], ...config[name] },
      disabled: disabled.includes(name),
    }))
    if (probe) rows.push({ insert: [{ id: 'test-probe', name: import.meta.resolve('./probe.ts') }] })
    this.home.writePatch(this.host, [...rows, ...patch], profile)
  }

  /** Runs `work(ctx, argument)` inside the host. It is sent as source, so it can use nothing around it. */
  evaluate(work: (ctx: never, argument: never) => unknown, argument?: unknown): Promise<unknown> {
    if (!this.options.probe) throw new Error('evaluate needs the option `probe: true`')
    return this.process.evaluate(work.toString(), argument)
  }

  /** The time by the host's clock. */
  now(): number {
    return Date.now() + (this.options.clockAheadMs ?? 0)
  }

  /** Makes the host's clock jump while its timers stand still, as when a laptop sleeps. It lasts across restarts. */
  async setClock(time: number): Promise<void> {
    const clockAheadMs = time - Date.now()
    this.options = { ...this.options, clockAheadMs }
    if (this.process.isRunning) await this.process.setClockAhead(clockAheadMs)
  }

  /** A request as the logged-in owner. */
  fetch(path: string, init: RequestInit = {}): Promise<Response> {
    return fetch(this.url + path, { ...init, headers: { cookie: this.cookie, ...init.headers } })
  }

  get<Body>(path: string): Promise<{ status: number; body: Body }> {
    return this.fetch(path).then(readJson<Body>)
  }

  post<Body>(path: string, body: unknown): Promise<{ status: number; body: Body }> {
    const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }
    return this.fetch(path, init).then(readJson<Body>)
  }

  /** One of the calls that the host's page makes, in that host's own words. */
  async rpc<Value>(method: string, payload: object): Promise<Value> {
    type Envelope = { result?: { ok: boolean; value: Value; error?: { code: string; message: string } } }
    const { body } = await this.post<Envelope>(`/api/${method}`, {
      type: 'client-request',
      rpcId: randomUUID(),
      method,
      payload,
    })
    if (body.result?.ok) return body.result.value
    throw Object.assign(new Error(`${method} failed: ${JSON.stringify(body)}`), { code: body.result?.error?.code })
  }

  /** A call that every host has, such as `('session', 'rename', { sessionId, title })`. */
  call<Value>(service: string, method: string, request: object): Promise<Value> {
    if (this.isOld) return this.rpc(`${service}.${method}`, request)
    return this.rpc(`${service}/${method}`, { args: { [method === 'list' ? '_request' : 'request']: request } })
  }

  async sessions(): Promise<SessionSummary[]> {
    return (await this.call<{ items: SessionSummary[] }>('session', 'list', {})).items
  }

  /** Adds the project folder to the sidebar, if it is not there. */
  async workspaceId(): Promise<string> {
    const created = await this.call<{ workspace: { workspaceId: string } }>('workspace', 'create', {
      path: this.home.workspace,
    })
    return created.workspace.workspaceId
  }

  async newSession(options: { agentPreset?: string } = {}): Promise<Session> {
    const request = { workspaceId: await this.workspaceId(), ...options }
    return this.session((await this.call<{ sessionId: string }>('session', 'create', request)).sessionId)
  }

  session(id: string): Session {
    return new Session(this, id)
  }
}

/** The host's own refusals are plain text, which is then the body. */
async function readJson<Body>(response: Response): Promise<{ status: number; body: Body }> {
  const isJson = response.headers.get('content-type')?.includes('json')
  return { status: response.status, body: await (isJson ? response.json() : response.text()) }
}

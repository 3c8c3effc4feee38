// A real npm registry, Verdaccio, on loopback. It has no uplink, so it serves only what a test publishes.

import { type ChildProcess, execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { Home } from './home.ts'
import { freePort } from './host-process.ts'
import { release } from './setup.ts'
import { until } from './wait.ts'

export class Registry {
  url = ''
  /** The user who runs the registry and publishes to it. */
  readonly #owner = new Home()
  readonly #storage = join(this.#owner.user, 'storage')
  #server: ChildProcess | undefined

  async start(): Promise<void> {
    const address = `127.0.0.1:${await freePort()}`
    this.url = `http://${address}/`
    const config = {
      listen: address,
      storage: this.#storage,
      uplinks: {},
      web: { enable: false },
      middlewares: { audit: { enabled: false } },
      packages: { '**': { access: '$all', publish: '$all' } },
      // A tarball is sent as base64, which is a third larger.
      max_body_size: '100mb',
      log: { type: 'stderr', level: 'error' },
    }
    const path = join(this.#owner.user, 'verdaccio.yaml')
    writeFileSync(path, JSON.stringify(config))
    const server = spawn(process.execPath, [release().verdaccio, '--config', path], {
      env: this.#owner.env(),
      stdio: ['ignore', 'ignore', 'inherit'],
    })
    this.#server = server
    process.on('exit', () => server.kill('SIGKILL'))
    this.#owner.useRegistry(this.url)
    await until('the registry to answer', async () => (await fetch(`${this.url}-/ping`)).ok)
  }

  async publish(tarball: string): Promise<void> {
    // npm will not publish without a token, though this registry asks for none.
    const token = `--${this.url.replace('http:', '')}:_authToken=none`
    await promisify(execFile)('npm', ['publish', tarball, token], { env: this.#owner.env(), cwd: this.#owner.user })
  }

  /** Changes when a version was published. pnpm passes over one that is less than a day old. */
  setPublished(name: string, version: string, time: Date): void {
    const path = join(this.#storage, name, 'package.json')
    const record = JSON.parse(readFileSync(path, 'utf8'))
    record.time[version] = time.toISOString()
    writeFileSync(path, JSON.stringify(record))
  }

  async close(): Promise<void> {
    if (this.#server?.kill('SIGKILL')) await once(this.#server, 'exit')
    this.#owner.remove()
  }
}

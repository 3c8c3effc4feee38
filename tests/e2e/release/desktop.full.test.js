// DSH Desktop's conditions on the web host: a page on another origin behind a shell, and no web server.

import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { pipeline } from 'node:stream'
import { test } from 'node:test'
import { closeBrowser, Dsh, hosts, isOld } from '../../rig/index.ts'
import { allFive, MAIN_JOBS } from '../together/everything.js'

/** Like the shell, it logs in for the page and says nothing of where a request came from. */
class DshBehindShell extends Dsh {
  forwarded = []
  shell = createServer((incoming, outgoing) => {
    const forwarded = this.#forward(incoming).on('response', (reply) => {
      pipeline(reply, outgoing.writeHead(reply.statusCode, reply.headers), () => {})
    })
    pipeline(incoming, forwarded, () => {})
    outgoing.on('close', () => forwarded.destroy())
  }).on('upgrade', (incoming, socket) => {
    this.#forward(incoming)
      .on('upgrade', (reply, host, head) => {
        const lines = Object.entries(reply.headers).map(([name, value]) => `${name}: ${value}\r\n`)
        socket.write(`HTTP/1.1 101 Switching Protocols\r\n${lines.join('')}\r\n`)
        socket.write(head)
        pipeline(socket, host, socket, () => {})
      })
      .end()
  })

  #forward({ url, method, headers: { host, origin, 'sec-fetch-site': site, ...headers }, socket }) {
    this.forwarded.push(url)
    const forwarded = request(this.url + url, { method, headers: { ...headers, cookie: this.cookie }, agent: false })
    return forwarded.on('error', () => socket.destroy())
  }

  async start() {
    await super.start()
    if (!this.shell.listening) await once(this.shell.listen(0, '127.0.0.1'), 'listening')
    this.loginUrl = `http://127.0.0.1:${this.shell.address().port}/`
  }
}

for (const host of hosts.filter((host) => !isOld(host))) {
  test(`each does its main job under the desktop's conditions, on DSH ${host.version}`, async (t) => {
    const options = allFive()
    const patch = options.plugins.map((name) => ({ id: `bridle-${name}`, isolate: { webServer: true } }))
    const dsh = new DshBehindShell(host, { ...options, patch })
    t.after(async () => {
      await closeBrowser()
      await dsh.close()
      dsh.shell.close()
    })
    await dsh.start()
    for (const mainJob of Object.values(MAIN_JOBS)) await mainJob(dsh)
    assert.ok(dsh.forwarded.includes('/api/pause/command'))
    assert.equal((await dsh.get('/edit-resend')).status, 404, 'the one route that needs a web server')
  })
}

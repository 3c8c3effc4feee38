import assert from 'node:assert/strict'
import { globSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { ALL_PLUGINS, everyHost, onEachHost, openPage, until } from '../../rig/index.ts'
import { conversation } from '../edit-resend/versions.js'
import { ROUTES } from './routes.js'

onEachHost('DSH stays safe', { plugins: ALL_PLUGINS, hosts: everyHost }, (dsh) => {
  const says = (pattern) => until(`DSH to print ${pattern}`, () => pattern.test(dsh.process.output))
  const stillAnswers = async () => assert.deepEqual((await (await dsh.newSession()).ask('Hello')).said, ['Hello'])

  test('every route refuses a foreign origin, and a caller who is not logged in', async () => {
    const session = await conversation(dsh, ['A'])
    const before = await session.events()
    const body = JSON.stringify({
      sessionId: session.id,
      text: 'Hi',
      command: 'pause',
      action: 'reroll',
      intent: { kind: 'apply', operation: { action: 'reroll' } },
    })
    const callers = [[{ origin: 'https://example.invalid' }, 403], ...(dsh.isOld ? [] : [[{ cookie: '' }, 401]])]
    for (const [method, paths] of Object.entries(ROUTES)) {
      for (const path of paths) {
        for (const [headers, status] of callers) {
          const init = {
            method,
            headers: { 'content-type': 'application/json', ...headers },
            ...(method === 'POST' && { body }),
          }
          assert.equal((await dsh.fetch(`${path}?sessionId=${session.id}`, init)).status, status, `${method} ${path}`)
        }
        if (method === 'POST') assert.equal((await dsh.fetch(path, { method, body })).status, 415, path)
      }
    }
    assert.deepEqual(await session.events(), before)
    assert.equal((await dsh.sessions()).length, 1)
  })

  test('a panic turns that plugin off with a message, and the turn goes on', async () => {
    dsh.configure({ env: { BRIDLE_DEBUG_PANIC: 'step' } })
    await dsh.restart()
    // Only a session with a mark has its steps judged.
    const session = await dsh.newSession()
    await session.command('/pause')
    assert.equal((await session.ask('Hello')).said.at(-1), 'Hello')
    await stillAnswers()
    await says(/dsh-bridle-(pause|work-window) is off: .*(panic|bug)/)
    const page = await openPage(dsh)
    await page
      .getByRole('alert')
      .getByText(/dsh-bridle-(pause|work-window) is off/)
      .first()
      .waitFor()
    await page.snap('off-notice')
    assert.equal((await dsh.get('/api/steer/sessions')).status, 200)
  })

  test('on a host that lacks a service, the plugin that needs it says so', async () => {
    dsh.configure({ env: {}, patch: HIDDEN_SERVICE })
    await dsh.restart()
    await says(/dsh-bridle-edit-resend is off: this DSH has no sessionQuery service/)
    await stillAnswers()
  })

  test('with no addon, each says so', async () => {
    await dsh.stop()
    dsh.configure({ patch: [] })
    for (const folder of globSync(join(dsh.home.profile(), 'node_modules', 'dsh-bridle-*', 'native')))
      rmSync(folder, { recursive: true })
    await dsh.start()
    for (const name of ALL_PLUGINS)
      await says(new RegExp(`dsh-bridle-${name} is off: it has no addon for ${process.platform}`))
    await stillAnswers()
  })
})

/** The host needs its own services, so this one is hidden from our row alone. */
const HIDDEN_SERVICE = [{ id: 'bridle-edit-resend', isolate: { sessionQuery: true } }]

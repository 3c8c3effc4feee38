import assert from 'node:assert/strict'
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { onEachHost, openPage, until } from '../../rig/index.ts'
import { finishes, startTask, TOOL_STEPS } from '../task.js'
import { askingSession, failedSession, openPanel, post, titled } from './steer.js'

const folder = mkdtempSync(join(tmpdir(), 'bridle-notify-'))
after(() => rmSync(folder, { recursive: true }))

const WRITE = `const fs = require('node:fs')
fs.appendFileSync(process.argv[1], JSON.stringify([JSON.parse(fs.readFileSync(0)), process.argv[2]]) + '\\n')`

/** A browser with no screen shows no notification and hides no tab, so the page is given both. */
function recordNotifications() {
  window.notifications = []
  window.Notification = class {
    static get permission() {
      return localStorage.permission ?? 'default'
    }
    static async requestPermission() {
      localStorage.permission = 'granted'
      return 'granted'
    }
    constructor(title, { body }) {
      window.notifications.push(Object.assign(this, { text: `${title}: ${body}` }))
    }
    close() {}
  }
  window.setHidden = (value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true })
    document.dispatchEvent(new Event('visibilitychange'))
  }
}

const counts = (tab, count) =>
  until(
    `the title to count ${count}`,
    async () => Number(/^\((\d+)\) [^(]/.exec(await tab.title())?.[1] ?? 0) === count,
  )
const notificationsOf = (tab) => tab.evaluate(() => window.notifications.map(({ text }) => text))

onEachHost('notifications', { plugins: ['steer'], config: { steer: { longTaskSeconds: 0 } } }, (dsh) => {
  async function useCommand(notifyCommand) {
    const isTaken = async () =>
      JSON.stringify((await dsh.get('/api/bridle-steer/settings')).body.draft.config.notifyCommand) ===
      JSON.stringify(notifyCommand)
    await dsh.reconfigure({ config: { steer: { longTaskSeconds: 0, notifyCommand } } }, isTaken)
  }

  test('they come once from hidden tabs, not for a session on screen, and a click opens the session', async () => {
    const watched = await titled(await startTask(dsh), 'Watched')
    const first = await openPage(dsh, { session: watched })
    await first.context().addInitScript(recordNotifications)
    await first.reload()
    const early = await failedSession(dsh, 402, 'Before they are on')
    await counts(first, 1)
    await post(early, 'dismiss')
    await counts(first, 0)
    await (await openPanel(first)).getByLabel('Notify me').click()
    await first.getByRole('checkbox', { name: 'Notify me', checked: true }).waitFor()
    const second = await first.context().newPage()
    await second.goto(dsh.loginUrl)
    await until('the session', async () => (await second.title()).startsWith('Watched'))

    await first.evaluate(() => window.setHidden(true))
    await post(watched, 'message', { text: 'Go on' })
    const seen = second.waitForResponse(/steer\/seen/)
    watched.finishStep()
    await seen
    await second.evaluate(() => window.setHidden(true))
    const asking = await askingSession(dsh, 'Paint <b>it</b>')
    await Promise.all([counts(first, 1), counts(second, 1)])
    await until('the notification', async () => (await notificationsOf(first)).length > 0)
    assert.deepEqual(
      [await notificationsOf(first), await notificationsOf(second)],
      [['Paint <b>it</b>: Waiting for your answer'], []],
    )
    await first.evaluate(() => window.notifications[0].onclick())
    await first.getByText('Blue').waitFor()

    await first.close()
    await watched.ask('More')
    await counts(second, 2)
    await until('the notification', async () => (await notificationsOf(second)).length > 0)
    assert.deepEqual(await notificationsOf(second), ['Watched: Finished'])
    await second.evaluate(() => window.setHidden(false))
    await post(asking, 'cancel')
    await counts(second, 0)
  })

  test('notifyCommand gets each event with no page open, no shell and no message text', async () => {
    const file = join(folder, dsh.host.version)
    const events = () => (existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1).map(JSON.parse) : [])
    await useCommand([process.execPath, '-e', WRITE, file, '$HOME; *'])
    const expected = []
    const comes = async (session, title, state) => {
      expected.push([{ sessionId: session.id, title, state }, '$HOME; *'])
      await until(`the event ${state}`, () => events().length >= expected.length)
    }
    await comes(await askingSession(dsh, '"$(问)"'), '"$(问)"', 'answer')
    await comes(await failedSession(dsh, 401, 'No key'), 'No key', 'failed')
    await dsh.restart()
    const task = await titled(await startTask(dsh), 'Long')
    task.finishStep()
    await comes(task, 'Long', 'finished')
    assert.deepEqual(
      events().map(([{ time, ...event }, argument]) => [Date.parse(time) > 0 && event, argument]),
      expected,
    )
  })

  test('a program that is missing, fails or hangs harms nothing', async () => {
    for (const [command, complaint] of [
      [[join(folder, 'missing')], /could not run notifyCommand: .*ENOENT/],
      [[process.execPath, '-e', 'process.exit(3)'], /ended with 3/],
      [[process.execPath, '-e', 'setInterval(() => {}, 1000)'], /was stopped after 10 s/],
    ]) {
      await useCommand(command)
      const task = await startTask(dsh)
      task.finishStep()
      await finishes(task, TOOL_STEPS + 1)
      await until(String(complaint), () => complaint.test(dsh.process.output))
    }
    assert.equal((await dsh.get('/api/steer/signal')).status, 200)
  })

  test('no route can name the program', async () => {
    for (const key of ['notifyCommand', 'notifycommand']) {
      const { status, body } = await dsh.post('/api/bridle-steer/settings', {
        changes: { [key]: [join(folder, 'other')] },
      })
      assert.deepEqual([status, body.code], [403, 'file-only'])
    }
  })
})

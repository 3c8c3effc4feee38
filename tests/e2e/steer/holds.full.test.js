import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { Dsh, onEachHost, openPage, until } from '../../rig/index.ts'
import { finishes, playDelegation, startTask, succeed, TOOL_STEPS } from '../task.js'
import { does, failedSession, needs, openPanel, post, receiptOf, receiptsOf, rowsOf, titled } from './steer.js'

const PAUSE = { holder: 'dsh-bridle-pause' }

function reminders(dsh) {
  const file = join(dsh.home.path, 'storages', 'dsh-bridle-steer', 'reminders.json')
  return JSON.parse(readFileSync(file, 'utf8')).sessions
}

onEachHost('what needs a person, beside pause', { plugins: ['steer', 'pause'] }, (dsh) => {
  test('a paused task and a failed request are resumed from the list, and a finished session is not held', async () => {
    const finished = await dsh.newSession()
    await finished.ask('Hello')
    const failed = await failedSession(dsh, 402, '移植解析器')
    assert.equal((await needs(failed, 'failed')).activity.kind, 'failed')
    assert.equal((await receiptOf(failed, failed.receipt)).noReply, true)
    const paused = await titled(await startTask(dsh), '整理文档')
    await dsh.post('/api/pause/pause-all', {})
    paused.finishStep()
    await needs(paused, 'held')
    assert.equal((await does(finished, 'idle')).needs, null)

    const page = await openPage(dsh, { locale: 'zh-CN', colorScheme: 'dark' })
    await page.getByRole('button', { name: '引导: 2 个会话等你处理' }).waitFor()
    const panel = await openPanel(page)
    await panel.row('移植解析器').getByText('余额或额度已用完').waitFor()
    await page.snap('steer-held')
    await panel.getByRole('button', { name: '继续: 整理文档' }).dblclick()
    await finishes(paused, TOOL_STEPS + 1)
    await panel.getByRole('button', { name: '继续: 移植解析器' }).click()
    await finishes(failed, 2)
    await page.getByRole('button', { name: '引导: 全部空闲' }).waitFor()
    assert.equal(await panel.getByRole('alert').count(), 0)
    assert.equal((await post(paused, 'act', PAUSE)).body.code, 'no-action')
    await dsh.post('/api/pause/resume-all', {})
  })

  test('a request that is tried again by itself needs nobody, and can be tried now', async () => {
    const session = await dsh.newSession()
    session.script(() => session.requests.length === 1 && { status: 429, retryAfterSeconds: 600 })
    await session.prompt('Go')
    const row = await does(session, 'held')
    assert.deepEqual([row.needs, row.actions[0].label.en], [null, 'Try now'])
    assert.match(row.notes[0].en, /rate limit/)
    await post(session, 'act', PAUSE)
    await finishes(session, 2)
  })

  test('cancelling a held subagent leaves its parent paused', async () => {
    const parent = await dsh.newSession()
    const subtask = playDelegation(parent, dsh.format < 4 ? { run_in_background: false } : {})
    await parent.prompt('Delegate')
    const child = await subtask.started()
    await succeed(parent, '/pause')
    subtask.finishStep()
    assert.equal((await does(child, 'held')).needs, null)
    await needs(parent, 'held')
    await post(child, 'cancel')
    await parent.idle()
    await needs(parent, 'held')
    const before = parent.requests.length
    await post(parent, 'act', PAUSE)
    await until('the parent to go on', async () => (await rowsOf(dsh)).every((row) => row.activity.kind === 'idle'))
    assert.ok(parent.requests.length > before)
  })

  for (const signal of ['SIGTERM', 'SIGKILL']) {
    test(`after ${signal} a paused task and one that was cut off need a person, before they are opened`, async () => {
      const [paused, cutOff] = [await startTask(dsh), await startTask(dsh)]
      await succeed(paused, '/pause')
      paused.finishStep()
      await needs(paused, 'held')
      await until('both to be stored', () => reminders(dsh)[paused.id]?.needs === 'held' && reminders(dsh)[cutOff.id])
      await dsh.restart(signal)
      await needs(paused, 'held')
      await needs(cutOff, 'interrupted')
      await receiptsOf(cutOff)
      assert.equal((await needs(cutOff, 'interrupted')).actions[0].label.en, 'Resume')
      for (const session of [paused, cutOff]) await post(session, 'act', PAUSE)
      await Promise.all([finishes(paused, TOOL_STEPS + 1), finishes(cutOff, TOOL_STEPS + 2)])
      await until('nobody to be needed', async () => (await rowsOf(dsh)).every((row) => row.needs === null))
    })
  }

  test('a second DSH on the home does not call a task that the first is running cut off', async (t) => {
    const running = await startTask(dsh)
    await until('it to be stored', () => reminders(dsh)[running.id])
    const second = new Dsh(dsh.host, dsh.options, dsh)
    t.after(() => second.stop())
    await second.start()
    const row = (await rowsOf(second)).find(({ sessionId }) => sessionId === running.id)
    assert.equal(row.needs, null)
    await second.stop()
    await dsh.restart('SIGKILL')
    await needs(running, 'interrupted')
  })
})

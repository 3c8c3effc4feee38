import assert from 'node:assert/strict'
import { test } from 'node:test'
import { onEachHost, openPage } from '../../rig/index.ts'
import { confirmCandidate } from '../ime.js'
import { finishes, playQuestion, startTask, succeed, TASK, TOOL_STEPS } from '../task.js'
import { mainJob } from './main-job.js'
import { askingSession, does, failedSession, openPanel, rowsOf, send } from './steer.js'

const dotIs = (page, signal) => page.locator(`.bridle-steer-dot[data-signal="${signal}"]`).waitFor()

onEachHost('the steer panel', { plugins: ['steer'] }, (dsh) => {
  test('it steers one session and cancels another', () => mainJob(dsh))

  test('the target stays under someone who types, drafts are kept, and an IME sends nothing', async () => {
    const first = await startTask(dsh)
    await first.call('rename', { title: 'First' })
    const page = await openPage(dsh)
    await dotIs(page, 'working')
    await page.keyboard.press('Alt+S')
    const panel = page.getByRole('dialog', { name: 'Steer' })
    await panel.getByLabel('Message to First').fill('你好')

    const second = await startTask(dsh)
    await second.call('rename', { title: 'Second' })
    await panel.getByRole('radio', { name: 'Second' }).waitFor()
    assert.equal(await panel.getByRole('radio', { name: 'First' }).isChecked(), true)
    await panel.getByRole('radio', { name: 'Second' }).check()
    assert.equal(await panel.getByLabel('Message to Second').inputValue(), '')
    await panel.getByRole('radio', { name: 'First' }).check()
    const box = panel.getByLabel('Message to First')
    await confirmCandidate(box)
    await box.pressSequentially('!')
    await box.press('Enter')

    await panel.getByRole('button', { name: 'Edit' }).click()
    await panel.getByLabel('Edit the message').fill('Changed too late')
    first.finishStep()
    await finishes(first, TOOL_STEPS + 1)
    assert.deepEqual(first.requests.at(-1).said, [TASK, '你好!'])
    await panel.getByRole('button', { name: 'Save' }).click()
    await panel.getByText('Too late: the agent has already taken this message.').waitFor()
    assert.equal(await box.inputValue(), 'Changed too late')
    await page.snap('steer-too-late')

    await second.cancel()
    await dotIs(page, 'idle')
    await box.press('Escape')
    await panel.waitFor({ state: 'detached' })
  })

  test('a steer to an agent that waits for a person says so, and is read once', async () => {
    const [asking, approving] = [await dsh.newSession(), await dsh.newSession()]
    playQuestion(asking)
    await succeed(approving, '/permission read-only')
    const input = { file_path: 'a.txt', content: 'a', sandbox_permissions: 'workspace-write', justification: 'To save' }
    approving.script(({ results }) => results.length === 0 && { calls: [{ name: 'write', input }] })

    for (const [session, kind] of [
      [asking, 'answer'],
      [approving, 'approval'],
    ]) {
      await session.prompt('Go')
      await does(session, kind)
      const page = await openPage(dsh, { session })
      await dotIs(page, 'waiting')
      assert.deepEqual((await send(session, 'Be brief')).on, { kind })
      const panel = await openPanel(page)
      await panel.getByText(`Pending: the agent is waiting for your ${kind}`).waitFor()
      await page.snap(`steer-${kind}`)
      await panel.box.press('Escape')
      if (kind === 'answer') await page.getByText('Blue').click()
      await page.getByRole('button', { name: kind === 'answer' ? 'Submit' : 'Allow once' }).click()
      await finishes(session, 2)
      assert.deepEqual(session.requests[1].said, ['Go', 'Be brief'])
    }
  })

  test('a failure and a question come first, are counted, and are one click from being dealt with', async () => {
    const asking = await askingSession(dsh, 'Paint the shed')
    const failed = await failedSession(dsh, 402, 'Port the parser')
    const working = await startTask(dsh)
    const page = await openPage(dsh, { session: working })
    await page.getByRole('button', { name: 'Steer: 2 need you' }).waitFor()
    await page.waitForFunction(() => document.title.startsWith('(2) '))
    const [first, second] = await rowsOf(dsh)
    assert.deepEqual([first.detail, second.sessionId, second.activity.kind], ['Which colour?', failed.id, 'failed'])

    const panel = await openPanel(page)
    await panel.row('Port the parser').getByText(second.activity.cause).waitFor()
    await panel.getByRole('radio', { name: 'Port the parser' }).check()
    await panel.getByText('Sent to the model, but no reply came').waitFor()
    await page.snap('steer-needs-you')
    await panel.getByRole('button', { name: 'Dismiss: Port the parser' }).click()
    await page.getByRole('button', { name: 'Steer: 1 needs you' }).waitFor()
    await panel.getByRole('button', { name: 'Open: Paint the shed' }).click()
    await page.waitForFunction(() => document.title.startsWith('Paint the shed'))
    await page.getByText('Blue').click()
    await page.getByRole('button', { name: 'Submit' }).click()
    await finishes(asking, 2)
    await working.cancel()
    await dotIs(page, 'idle')
  })

  test('a message that waits after a restart is one click from being sent', async () => {
    const session = await startTask(dsh, TOOL_STEPS + 1)
    await send(session, '完成后写总结', 'queue')
    await dsh.restart()
    const page = await openPage(dsh, { locale: 'zh-CN', colorScheme: 'dark', viewport: { width: 420, height: 760 } })
    const panel = await openPanel(page)
    await panel.getByText('待送达：会话已停止').waitFor()
    await page.snap('steer-chinese')
    await panel.getByRole('button', { name: '立即运行' }).click()
    await finishes(session, TOOL_STEPS + 2)
    assert.deepEqual(session.requests.at(-1).said, [TASK, '完成后写总结'])
  })
})

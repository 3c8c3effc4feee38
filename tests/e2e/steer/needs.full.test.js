import assert from 'node:assert/strict'
import { test } from 'node:test'
import { gate, onEachHost, openPage, until } from '../../rig/index.ts'
import { finishes, playDelegation, startTask, succeed, TASK, TOOL_STEPS } from '../task.js'
import {
  askingSession,
  does,
  failedSession,
  needs,
  openPanel,
  post,
  receiptOf,
  receiptsOf,
  rowsOf,
  send,
  titled,
} from './steer.js'

async function switchSteer(dsh, isOn) {
  const answers = async () => (await dsh.get('/api/steer/signal')).status === (isOn ? 200 : 404)
  await dsh.reconfigure({ disabled: isOn ? [] : ['steer'] }, answers)
}

async function delegation(dsh, input) {
  const parent = await titled(await dsh.newSession(), 'Delegating')
  const subtask = playDelegation(parent, input)
  await parent.prompt('Delegate')
  return { parent, subtask, child: await subtask.started() }
}

onEachHost('what needs a person, with steer alone', { plugins: ['steer'] }, (dsh) => {
  test('a failed turn shows its cause through a restart, until it is dismissed or the session goes on', async () => {
    const [dismissed, continued] = [await failedSession(dsh, 401, 'No key'), await failedSession(dsh, 402, 'No money')]
    const { activity } = await needs(continued, 'failed')
    assert.deepEqual([activity.kind, activity.cause.length > 0], ['failed', true])
    await needs(dismissed, 'failed')
    assert.equal((await receiptOf(continued, continued.receipt)).noReply, true)
    await post(dismissed, 'dismiss')
    await dsh.restart()
    assert.deepEqual((await needs(continued, 'failed')).activity, activity)
    await receiptsOf(dismissed)
    assert.equal((await does(dismissed, 'failed')).needs, null)
    await continued.ask('Again')
    await does(continued, 'idle')
    assert.equal((await receiptOf(continued, continued.receipt)).noReply, undefined)
    assert.deepEqual((await dsh.get('/api/steer/signal')).body, { signal: 'idle', needing: 0 })
  })

  test('a question or an approval still waits once the plugin is on again, even one that came while it was off', async () => {
    const before = await askingSession(dsh, 'Before')
    const [asking, approving] = [await dsh.newSession(), await dsh.newSession()]
    await succeed(approving, '/permission read-only')
    const input = { file_path: 'a.txt', content: 'a', sandbox_permissions: 'workspace-write', justification: 'To save' }
    approving.script(() => ({ calls: [{ name: 'write', input }] }))
    const questions = [{ id: 'q', question: 'Which size?' }]
    asking.script(() => ({ calls: [{ name: 'ask_user_question', input: { questions } }] }))
    await switchSteer(dsh, false)
    for (const [session, last] of [
      [asking, 'tool/call'],
      [approving, 'approval/asked'],
    ]) {
      await session.prompt('Go')
      await until(last, async () => (await session.events()).some(({ type }) => type === last))
    }
    await switchSteer(dsh, true)
    assert.equal((await needs(before, 'answer')).detail, 'Which colour?')
    assert.equal((await needs(asking, 'answer')).detail, 'Which size?')
    await needs(approving, 'approval')
    for (const session of [before, asking, approving]) {
      await post(session, 'cancel')
      await does(session, 'idle')
    }
  })

  // Only 0.1 has subagents that run in the foreground.
  const kinds =
    dsh.format < 4
      ? { background: { run_in_background: true }, foreground: { run_in_background: false } }
      : { background: {} }
  for (const [kind, input] of Object.entries(kinds)) {
    test(`a ${kind} subagent is steered from the panel, and opened`, async () => {
      const { parent, subtask } = await delegation(dsh, input)
      const page = await openPage(dsh)
      const panel = await openPanel(page)
      await panel.getByRole('radio', { name: /^Do the subtask/ }).check()
      await panel.box.fill('Use tabs')
      await panel.box.press('Enter')
      await panel.getByText('Pending: waits for the next step').waitFor()
      await page.snap(`steer-${kind}-subagent`)
      await panel.getByRole('button', { name: 'Open: Do the subtask' }).click()
      await page
        .getByText(/^Subtask \w+-/)
        .first()
        .waitFor()
      subtask.finishStep()
      await subtask.reported()
      await parent.idle()
      assert.equal(subtask.requests()[1].said.at(-1), 'Use tabs')
    })

    test(`a cancelled ${kind} subagent stops, and its unread steer stays in sight`, async () => {
      const { parent, subtask, child } = await delegation(dsh, input)
      await send(child, 'Never read')
      assert.equal((await post(child, 'cancel')).status, 200)
      await until('the request to be aborted', () => subtask.requests()[0].aborted)
      await parent.idle()
      const isIt = ({ needs, detail }) => needs === 'undelivered' && detail === 'Never read'
      const holder = dsh.session((await until('the steer', async () => (await rowsOf(dsh)).find(isIt))).sessionId)
      assert.ok([parent.id, child.id].includes(holder.id))
      const [{ id }] = await receiptsOf(holder)
      assert.equal((await post(holder, 'withdraw', { id })).body.receipt.state, 'withdrawn')
      assert.equal(subtask.requests().length, 1)
    })
  }

  test('a steer that a crash kept from a subagent is shown until it is dismissed', async () => {
    const { child } = await delegation(dsh)
    await send(child, 'Cut off')
    await dsh.restart('SIGKILL')
    const { detail, readOnly } = await needs(child, 'undelivered')
    assert.deepEqual([detail, readOnly], ['Cut off', true])
    assert.equal((await post(child, 'message', { text: 'Hello' })).body.code, 'read-only')
    await post(child, 'dismiss')
    assert.equal((await dsh.get('/api/steer/signal')).body.needing, 0)
  })

  test('a double click withdraws, an editor is in reach, drafts outlive the tab, and Escape works from anywhere', async () => {
    const session = await titled(await startTask(dsh), 'Busy')
    const receipts = []
    for (const text of ['One', 'Two', 'Three', 'Four']) receipts.push(await send(session, text, 'queue'))
    const page = await openPage(dsh, { session })
    let panel = await openPanel(page)
    await panel.getByRole('button', { name: 'Edit' }).last().click()
    const [save, list] = await Promise.all(
      [panel.getByRole('button', { name: 'Save' }), panel.getByRole('list')].map((part) => part.boundingBox()),
    )
    assert.ok(save.y + save.height <= list.y + list.height)
    await page.keyboard.press('Escape')

    const withdraw = await panel.getByRole('button', { name: 'Withdraw' }).last().boundingBox()
    await page.mouse.move(withdraw.x + withdraw.width - 12, withdraw.y + 10)
    for (const clickCount of [1, 2]) {
      await page.mouse.down({ clickCount })
      await page.mouse.up({ clickCount })
      await panel.getByRole('button', { name: 'Send again' }).waitFor()
    }
    await panel.getByRole('radio', { name: 'Queue', exact: true }).check()
    await panel.box.fill('Half a thought')
    await page.locator('[data-composer-card] :is(textarea, [contenteditable="true"])').focus()
    await page.keyboard.press('Escape')
    await panel.waitFor({ state: 'detached' })

    const tab = await page.context().newPage()
    await page.close()
    await tab.goto(dsh.loginUrl)
    panel = await openPanel(tab)
    assert.equal(await panel.box.inputValue(), 'Half a thought')
    assert.equal(await panel.getByRole('radio', { name: 'Queue', exact: true }).isChecked(), true)
    assert.equal((await receiptOf(session, receipts[3])).state, 'withdrawn')
    session.finishStep()
    await finishes(session, TOOL_STEPS + 4)
    assert.deepEqual(session.requests.at(-1).said, [TASK, 'One', 'Two', 'Three'])
  })

  test('with 50 busy sessions the sidebar stays in sight, rows stay under the pointer, and a stopped DSH shows', async () => {
    const sessions = []
    for (let number = 1; number <= 50; number++) {
      const session = await titled(await dsh.newSession(), `Task ${number}`)
      const failing = gate()
      session.script(() => failing.opened.then(() => ({ status: 402 })))
      await session.prompt('Go')
      sessions.push(Object.assign(session, { fail: failing.open }))
    }
    const page = await openPage(dsh)
    const panel = await openPanel(page)
    const titles = () => panel.locator('.bridle-steer-title').allTextContents()
    await panel.row('Task 50').hover()
    const before = await titles()
    assert.equal(before.filter((title) => title.startsWith('Task ')).length, 50)
    const [launcher, box] = await Promise.all(
      [page.locator('.bridle-steer-launcher'), panel].map((it) => it.boundingBox()),
    )
    assert.ok(box.x >= launcher.x + launcher.width)

    sessions[0].fail()
    await panel.locator('[data-needs="failed"]').waitFor()
    assert.deepEqual(await titles(), before)
    await page.mouse.move(1200, 20)
    await until('the failure to come first', async () => (await titles())[0] === 'Task 1')
    await page.snap('steer-fifty')

    await dsh.stop()
    await page.getByRole('button', { name: 'Steer: Disconnected' }).waitFor()
    await panel.getByText('Disconnected.').waitFor()
    assert.equal((await panel.locator('.bridle-steer-time').allTextContents()).join(''), '')
    await page.snap('steer-disconnected')
    await dsh.start()
    await page.getByRole('button', { name: 'Steer: 1 needs you' }).waitFor()
    await panel.getByText('Disconnected.').waitFor({ state: 'detached' })
  })
})

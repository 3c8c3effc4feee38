import assert from 'node:assert/strict'
import { openPage, until } from '../../rig/index.ts'
import { finishes, startTask, TASK, TOOL_STEPS } from '../task.js'
import { openPanel } from './steer.js'

/** The panel steers one running session and cancels another, neither of which is on screen. */
export async function mainJob(dsh) {
  const [cancelled, steered] = [await startTask(dsh), await startTask(dsh)]
  const title = `To cancel ${cancelled.id.slice(-6)}`
  await cancelled.call('rename', { title })
  await steered.call('rename', { title: `To steer ${steered.id.slice(-6)}` })
  const page = await openPage(dsh)
  const panel = await openPanel(page)

  await panel.getByRole('radio', { name: `To steer ${steered.id.slice(-6)}` }).check()
  await panel.box.fill('Use <b>tabs</b>')
  await panel.box.press('Enter')
  await panel.getByText('Pending: waits for the next step').waitFor()
  await page.snap('steer-pending')
  steered.finishStep()
  await panel.getByText('Read at step 2 of turn 1').waitFor()
  await finishes(steered, TOOL_STEPS + 1)
  assert.deepEqual(steered.requests[1].said, [TASK, 'Use <b>tabs</b>'])

  await panel.getByRole('radio', { name: title }).check()
  await panel.getByRole('button', { name: 'Cancel turn' }).click()
  await until('the request to be aborted', () => cancelled.requests[0].aborted)
  await finishes(cancelled, 1)
  assert.deepEqual(page.errors, [])
  await page.close()
}

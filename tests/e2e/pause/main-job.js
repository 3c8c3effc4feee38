import assert from 'node:assert/strict'
import { openPage } from '../../rig/index.ts'
import { finishes, startTask, TASK, TOOL_STEPS } from '../task.js'

/** The button pauses a task after its step, and after a restart it goes on where it stopped. */
export async function mainJob(dsh) {
  const session = await startTask(dsh)
  const button = (page, name) => page.locator('[data-composer-card]').getByRole('button', { name, exact: true })

  const before = await openPage(dsh, { session })
  await button(before, 'Pause').click()
  await button(before, 'Cancel pause').waitFor()
  session.finishStep()
  await button(before, 'Resume').waitFor()
  assert.deepEqual(before.errors, [])
  await before.close()

  await dsh.restart()
  const after = await openPage(dsh, { session })
  await button(after, 'Resume').waitFor()
  assert.deepEqual(
    session.requests.map(({ aborted }) => aborted),
    [false],
  )
  await button(after, 'Resume').click()
  await finishes(session, TOOL_STEPS + 1)
  await button(after, 'Pause').waitFor()
  assert.deepEqual(session.requests.at(-1).said, [TASK])
  assert.deepEqual(
    session.requests.map(({ results }) => results.length),
    [0, 1, 2, 3],
  )
  await after.close()
}

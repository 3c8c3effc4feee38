import assert from 'node:assert/strict'
import { openPage } from '../../rig/index.ts'
import { finishes } from '../task.js'
import { beginWindow, endWindow, isHeld, statusOf, WAKE_NOTICE } from './window.js'

/** A prompt sent in a window costs nothing, and runs when the window ends. It needs `withWindow`. */
export async function mainJob(dsh) {
  const session = await dsh.newSession()
  await session.ask('Hello')
  await beginWindow(dsh)
  const page = await openPage(dsh, { session })
  const chip = page.locator('.bridle-window-chip')
  await chip.getByText(/^(Pause hours|Peak) until /).waitFor()
  await page.send('Write the report')
  await isHeld(session, 1)

  const { state, nextChangeAt } = await statusOf(dsh)
  assert.equal(state, 'paused')
  await page
    .getByText(`Work goes on at ${nextChangeAt.slice(11, 16)} (UTC).`)
    .first()
    .waitFor()
  await page.snap('window-held')
  assert.equal(session.requests.length, 1)

  await endWindow(dsh, 300)
  await finishes(session, 2)
  assert.deepEqual(session.requests[1].said, ['Hello', WAKE_NOTICE, 'Write the report'])
  await chip.getByText(/^(Work hours|Off-peak) until /).waitFor()
  assert.deepEqual(page.errors, [])
  await page.close()
}

import assert from 'node:assert/strict'
import { openPage, until } from '../../rig/index.ts'
import { finishes } from '../task.js'
import { conversation, spoken, watchSidebar } from './versions.js'

export const rowOf = (page, text) => page.locator('[data-chat-flow-kind="user"]', { hasText: text })

/** A message is edited in the page and its reply rerolled, and the sidebar keeps one row. It needs the probe. */
export async function mainJob(dsh) {
  const sidebar = await watchSidebar(dsh)
  const original = await conversation(dsh, ['Apples', 'Bananas'])
  const page = await openPage(dsh, { session: original })
  await rowOf(page, 'Bananas').hover()
  await rowOf(page, 'Bananas').getByRole('button', { name: 'Edit' }).click()
  await page.getByLabel('Edited text').fill('Cherries')
  await page.snap('edit-editor')
  await page.keyboard.press('Control+Enter')
  await page.getByText('Re: Cherries').waitFor()
  await page.getByRole('group', { name: 'Version 2 of 2' }).waitFor()
  await page.snap('edit-pager')

  const [edited, ...others] = (await sidebar()).map((id) => dsh.session(id))
  await finishes(edited, 1)
  assert.deepEqual([spoken(edited.requests[0]), others], [['Apples', 'Re: Apples', 'Cherries'], []])

  await page.getByRole('button', { name: 'Regenerate' }).click()
  await page.getByRole('group', { name: 'Version 3 of 3' }).waitFor()
  const rerolled = dsh.session(
    await until('one row', async () => (await sidebar()).length === 1 && (await sidebar())[0]),
  )
  await finishes(rerolled, 1)
  assert.deepEqual(spoken(rerolled.requests[0]), spoken(edited.requests[0]))
  assert.deepEqual(page.errors, [])
  await page.close()
}

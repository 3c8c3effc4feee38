// Pictures the lists of files in both themes and widths, and checks their contrast and reach.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { onEachHost, openPage } from '../../rig/index.ts'
import { inspector } from '../together/inspect-page.js'
import { playWork, putFiles, redo, setFiles, working } from './files.js'
import { rowOf } from './main-job.js'
import { switchTo } from './versions.js'

onEachHost('how files look', { plugins: ['edit-resend'] }, (dsh) => {
  test('the editor’s list and the strip are readable and in reach', async () => {
    setFiles(dsh, { '.gitignore': 'out\n', 'mine.txt': 'old' })
    let run = 0
    const long = 'src/a/rather/long/path/to/some/deeply/nested/component'
    playWork(dsh, { Build: [() => `mkdir -p out ${long}; echo ${++run} | tee mine.txt ${long}/index.ts`] })
    const { version } = await redo(await working(dsh, ['Build']), { files: 'restore' })
    putFiles(dsh, { 'mine.txt': 'by hand' })
    const page = await openPage(dsh, { session: await switchTo(version, 1) })
    const { look, faults } = inspector(page, 'en-US')
    await page.getByRole('button', { name: 'Bring this version’s files' }).click()
    await look('files-strip', '.bridle-edit-strip .bridle-edit-conflict')
    await page.getByRole('button', { name: 'Cancel' }).click()
    await rowOf(page, 'Build').hover()
    await rowOf(page, 'Build').getByRole('button', { name: 'Edit' }).click()
    await page.getByRole('button', { name: 'mine.txt', exact: true }).click()
    await look('files-editor', '.bridle-edit-diff', '.bridle-edit-editor')
    assert.deepEqual(faults, new Map())
  })
})

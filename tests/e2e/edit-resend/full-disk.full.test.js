// A restore on a disk that really is full. Mounting a small one needs root on Linux.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { onEachHost, openPage } from '../../rig/index.ts'
import { inspector } from '../together/inspect-page.js'
import { filesOf, playWork, putFiles, redo, setFiles, working } from './files.js'
import { stateOf } from './versions.js'

const UNFINISHED = { 'en-US': 'A restore is not finished.', 'zh-CN': '有一次还原尚未完成。' }

onEachHost('a restore on a full disk', { plugins: ['edit-resend'], probe: true }, (dsh) => {
  test('starts nothing, says so, and is completed at the next start', async (t) => {
    const { workspace } = dsh.home
    if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=1m', 'tmpfs', workspace]).status !== 0) {
      return t.skip('no disk can be mounted here')
    }
    t.after(() => spawnSync('umount', ['--lazy', workspace]))
    const start = { large: 'x'.repeat(600_000), small: 'old' }
    setFiles(dsh, start)
    playWork(dsh, { Shrink: ['echo new | tee large small; touch made'] })
    const session = await working(dsh, ['Shrink'])
    putFiles(dsh, { filler: 'y'.repeat(900_000) })

    const { version, filesError } = await redo(session, { files: 'restore' })
    assert.match(filesError, /No space left/)
    for (const [locale, words] of Object.entries(UNFINISHED)) {
      const { look, faults } = inspector(await openPage(dsh, { session: version, locale }), locale)
      await look('files-full-disk', `.bridle-edit-strip p:has-text("${words}")`)
      assert.deepEqual([...faults], [])
    }
    assert.deepEqual([filesOf(dsh).large, version.requests], ['new\n', []])

    rmSync(join(workspace, 'filler'))
    await dsh.restart()
    assert.equal((await stateOf(version)).files.lastRestore.restored, 3)
    assert.deepEqual(filesOf(dsh), start)
    await version.ask('Go on')
    assert.equal(version.requests[0].said.at(-1), 'Shrink')
  })
})

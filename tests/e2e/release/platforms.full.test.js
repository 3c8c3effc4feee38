// The release's Windows and arm64 binaries, under Wine and qemu.

import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import { appendFileSync, closeSync, cpSync, globSync, mkdirSync, openSync, readFileSync } from 'node:fs'
import { extname, join } from 'node:path'
import { after, before, describe, test } from 'node:test'
import { build } from 'esbuild'
import { Home } from '../../rig/home.ts'
import { ALL_PLUGINS, release, setup } from '../../rig/index.ts'
import { frameOf } from '../../rig/log-file.ts'

const bundles = join(release().folder, 'bundles')

for (const { platform, runner, node } of setup.emulated) {
  describe(`on ${platform}`, () => {
    const isWindows = platform.startsWith('win32')
    const home = new Home()
    const folder = join(home.user, '我的 文件')
    const native = (path) => (isWindows ? `Z:${path.replaceAll('/', '\\')}` : path)
    // As in Electron, Node-API is in an executable of another name.
    const renamedNode = join(folder, `DSH Desktop${extname(node)}`)
    before(() => cpSync(node, renamedNode))
    after(() => home.remove())

    /** Output goes through a file, since Node under Wine cannot write to a pipe. */
    function run(program, ...args) {
      const log = join(home.user, 'output')
      const output = openSync(log, 'w')
      const env = {
        ...home.env(),
        DSH_HOME: native(folder),
        BRIDLE_CHILD_RUNNER: JSON.stringify(isWindows ? [] : runner),
      }
      const { status } = spawnSync(runner[0], [...runner.slice(1), program, ...args], {
        env,
        stdio: ['ignore', output, output],
      })
      closeSync(output)
      return { status, printed: readFileSync(log, 'utf8') }
    }

    for (const name of ALL_PLUGINS) {
      test(`${name}'s addon does its work, shares its store, and can be replaced while loaded`, async () => {
        const [outfile, data] = [join(folder, name, 'operations.mjs'), join(folder, `${name} 数据`)]
        cpSync(join(bundles, name), join(folder, name), { recursive: true })
        mkdirSync(data)
        const entryPoints = [join(import.meta.dirname, 'addon-operations.js')]
        await build({ entryPoints, outfile, bundle: true, format: 'esm', platform: 'node' })
        const result = run(renamedNode, native(outfile), name, native(data))
        assert.deepEqual(result, { status: 0, printed: `${name} works on ${platform}\n` })
      })
    }

    test('dsh-log finds a fault and repairs it', () => {
      const [archive] = globSync(join(release().folder, `dsh-log-*-${platform}.*`))
      if (isWindows) execFileSync('python3', ['-m', 'zipfile', '-e', archive, folder])
      else execFileSync('tar', ['-xzf', archive, '-C', folder])
      const [program] = globSync(join(folder, 'dsh-log-*', 'dsh-log*'))
      execFileSync(setup.writeSessions, [folder, '/project', '4', '3'])
      assert.match(run(program, 'list').printed, /generated-2/)

      const [log] = globSync(join(folder, 'sessions', '*', 'generated-1', '*.zstd'))
      const { events } = JSON.parse(run(program, 'check', native(log), '--json').printed)
      appendFileSync(log, frameOf([{ type: 'acme/note', seq: events, time: 0, data: {} }]))
      const repair = ['repair', 'generated-1', '--write', '--skip-event', 'acme/note']
      const statuses = [['check'], repair, ['check']].map((args) => run(program, ...args).status)
      assert.deepEqual(statuses, [1, 0, 0])
    })
  })
}

// The launcher of `dsh-bridle-log`, with a script in the place of `dsh-log`.

import assert from 'node:assert/strict'
import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { Home } from '../../rig/home.ts'
import { LOG_TARBALL } from './user.js'

const platform = `${process.platform}-${process.arch}`

function unpack(t, script) {
  const home = new Home()
  t.after(() => home.remove())
  execFileSync('tar', ['-xzf', LOG_TARBALL, '-C', home.user])
  const program = join(home.user, 'node_modules', `dsh-bridle-log-${platform}`, 'dsh-log')
  mkdirSync(dirname(program), { recursive: true })
  writeFileSync(program, script, { mode: 0o755 })
  return { launcher: join(home.user, 'package', 'dsh-log.js'), program }
}

test('arguments, the three streams and the exit code pass through', (t) => {
  const { launcher } = unpack(t, '#!/bin/sh\nprintf "[%s]" "$@"; cat >&2; exit 7')
  const args = ['two words', '', '--version', '超时', '$HOME "*"']
  const { status, stdout, stderr } = spawnSync(launcher, args, { input: 'typed', encoding: 'utf8' })
  assert.deepEqual([status, stdout, stderr], [7, args.map((arg) => `[${arg}]`).join(''), 'typed'])
})

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  test(`${signal} reaches the program, and the launcher ends by it too`, async (t) => {
    const { launcher } = unpack(t, '#!/bin/sh\necho $$; exec sleep 100')
    const run = spawn(launcher)
    const pid = Number(await once(run.stdout, 'data'))
    run.kill(signal)
    assert.deepEqual(await once(run, 'exit'), [null, signal])
    assert.throws(() => process.kill(pid, 0), { code: 'ESRCH' })
  })
}

test('a broken pipe gives the code that a shell would', (t) => {
  assert.equal(spawnSync(unpack(t, '#!/bin/sh\nkill -PIPE $$').launcher).status, 141)
})

test('a program that cannot start or is missing, and a platform with no build, are named', (t) => {
  const { launcher, program } = unpack(t, '#!/no/such/loader')
  function assertSays(pattern, ...flags) {
    const { status, stderr } = spawnSync(process.execPath, [...flags, launcher], { encoding: 'utf8' })
    assert.equal(status, 126)
    assert.match(stderr, pattern)
  }
  if (process.platform === 'linux') assertSays(/did not start: it needs glibc/)
  chmodSync(program, 0o644)
  assertSays(new RegExp(`^dsh-log: the build for ${platform} did not start: .*EACCES`))
  rmSync(dirname(program), { recursive: true })
  assertSays(new RegExp(`^dsh-log: dsh-bridle-log-${platform} is missing`))
  const onRiscV = '--import=data:text/javascript,Object.defineProperty(process, "arch", { value: "riscv64" })'
  assertSays(/^dsh-log: there is no build for \w+-riscv64, only for .*win32-x64\.\n.*cargo install/, onRiscV)
})

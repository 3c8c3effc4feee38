import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { hash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { ALL_PLUGINS, releaseFolder, tarballOf } from '../../rig/index.ts'

/** How each platform's binaries begin: the file format, and for a Mac its processor. */
const MAGIC = {
  'darwin-arm64': 'cffaedfe0c000001',
  'darwin-x64': 'cffaedfe07000001',
  'linux-arm64': '7f454c46',
  'linux-x64': '7f454c46',
  'win32-x64': '4d5a',
}

test('every download has its checksum', () => {
  const names = readdirSync(releaseFolder()).filter((name) => name.startsWith('dsh-'))
  const sums = names.toSorted().map((name) => `${hash('sha256', readFileSync(join(releaseFolder(), name)))}  ${name}\n`)
  assert.equal(names.length, ALL_PLUGINS.length + Object.keys(MAGIC).length)
  assert.equal(readFileSync(join(releaseFolder(), 'SHA256SUMS'), 'utf8'), sums.join(''))
})

for (const name of ALL_PLUGINS) {
  test(`${name} has its papers, and an addon for each platform that needs only the system`, () => {
    const read = (path) => execFileSync('tar', ['-xzOf', tarballOf(name), `package/${path}`], { maxBuffer: 1 << 26 })
    for (const path of ['README.zh.md', 'locale/zh.json']) assert.match(`${read(path)}`, /\p{Script=Han}/u)
    for (const path of ['LICENSE', 'THIRD-PARTY-NOTICES.txt']) assert.match(`${read(path)}`, /Permission is hereby/)
    assert.match(`${read('README.md')}`, /## Switching/)
    assert.match(`${read('icon.svg')}`, /<svg/)

    for (const [platform, magic] of Object.entries(MAGIC)) {
      const addon = read(`native/${platform}.node`)
      assert.equal(addon.toString('hex', 0, magic.length / 2), magic, platform)
      const text = addon.toString('latin1')
      for (const [symbol, minor] of text.matchAll(/GLIBC_2\.(\d+)/g)) assert.ok(minor <= 17, `${platform}: ${symbol}`)
      assert.equal(text.match(/libnode\.dll|libunwind\.dll|\.framework\//)?.[0], undefined, platform)
    }
  })
}

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { hash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { ALL_PLUGINS, release, tarballOf } from '../../rig/index.ts'
import { LOG_TARBALL, logTarballFor, PLATFORMS } from './user.js'

const { folder, version, repository, homepage } = release()
const reader = (tarball) => (path) => execFileSync('tar', ['-xzOf', tarball, `package/${path}`], { maxBuffer: 1 << 26 })

/** How each platform's binaries begin: the file format, and for a Mac its processor. */
const MAGIC = {
  'darwin-arm64': 'cffaedfe0c000001',
  'darwin-x64': 'cffaedfe07000001',
  'linux-arm64': '7f454c46',
  'linux-x64': '7f454c46',
  'win32-x64': '4d5a',
}

test('every download has its checksum', () => {
  const names = readdirSync(folder).filter((name) => name.startsWith('dsh-'))
  const sums = names.toSorted().map((name) => `${hash('sha256', readFileSync(join(folder, name)))}  ${name}\n`)
  assert.equal(names.length, ALL_PLUGINS.length + 1 + 2 * PLATFORMS.length)
  assert.equal(readFileSync(join(folder, 'SHA256SUMS'), 'utf8'), sums.join(''))
})

function assertNeedsOnlyTheSystem(binary, platform) {
  assert.equal(binary.toString('hex', 0, MAGIC[platform].length / 2), MAGIC[platform], platform)
  const text = binary.toString('latin1')
  for (const [symbol, minor] of text.matchAll(/GLIBC_2\.(\d+)/g)) assert.ok(minor <= 17, `${platform}: ${symbol}`)
  assert.equal(text.match(/libnode\.dll|libunwind\.dll|\.framework\//)?.[0], undefined, platform)
}

/** Each link must lead to a heading of the page, to another site, or to a file that the repository has. */
function assertLinksWork(markdown) {
  const prose = `${markdown}`.replace(/```.*?```|`[^`\n]*`/gs, '')
  for (const [, link] of prose.matchAll(/(?:\]\(|^\[[^\]]+\]: |(?:src|href)=")([^\s)"]+)/gm)) {
    assert.match(link, /^(#|https:)/)
    if (!link.startsWith(repository)) continue
    const [kind, tag, ...path] = link
      .slice(repository.length + 1)
      .split('#')[0]
      .split('/')
    assert.deepEqual([kind, tag], [/\.(png|svg)$/.test(link) ? 'raw' : 'blob', `v${version}`], link)
    assert.ok(existsSync(join(...path)), link)
  }
}

function assertHasPapers(read, directory, optionalDependencies) {
  const manifest = JSON.parse(read('package.json'))
  assert.deepEqual(
    [manifest.version, manifest.homepage, manifest.repository],
    [version, homepage, { type: 'git', url: `git+${repository}.git`, directory }],
  )
  for (const key of ['private', 'scripts', 'dependencies']) assert.ok(!(key in manifest), key)
  assert.deepEqual(manifest.optionalDependencies, optionalDependencies)
  for (const path of ['LICENSE', 'THIRD-PARTY-NOTICES.txt']) assert.match(`${read(path)}`, /Permission is hereby/)
  assertLinksWork(read('README.md'))
}

for (const name of ALL_PLUGINS) {
  test(`${name} has its papers, and an addon for each platform that needs only the system`, () => {
    const read = reader(tarballOf(name))
    assertHasPapers(read, `plugins/${name}`)
    for (const path of ['README.zh.md', 'locale/zh.json']) assert.match(`${read(path)}`, /\p{Script=Han}/u)
    const shortPages = ['en', 'zh'].map((language) => JSON.parse(read(`locale/${language}.json`)).meta.detail)
    for (const path of ['README.zh.md', ...shortPages]) assertLinksWork(read(path))
    assert.match(`${read('README.md')}`, /## Switching/)
    assert.match(`${read('icon.svg')}`, /<svg/)
    for (const platform of PLATFORMS) assertNeedsOnlyTheSystem(read(`native/${platform}.node`), platform)
  })
}

test('dsh-bridle-log has its papers, and a package for each platform whose program needs only the system', () => {
  const programs = Object.fromEntries(PLATFORMS.map((platform) => [`dsh-bridle-log-${platform}`, version]))
  assertHasPapers(reader(LOG_TARBALL), 'launcher', programs)
  for (const platform of PLATFORMS) {
    const read = reader(logTarballFor(platform))
    assertHasPapers(read, 'launcher')
    const { os, cpu } = JSON.parse(read('package.json'))
    assert.equal(`${os}-${cpu}`, platform)
    assertNeedsOnlyTheSystem(read(`dsh-log${platform === 'win32-x64' ? '.exe' : ''}`), platform)
  }
})

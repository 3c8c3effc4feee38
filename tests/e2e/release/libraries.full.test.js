// The crates, used from outside the workspace.

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { after, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { setup } from '../../rig/index.ts'

const folder = mkdtempSync(join(tmpdir(), 'bridle-'))
const target = join(setup.scratch, 'outside')
const env = { ...process.env, CARGO_TARGET_DIR: target }
const run = (program, args, options) =>
  execFileSync(program, args, { env, encoding: 'utf8', stdio: 'pipe', ...options })

const HEADER = '{"type":"session","version":4,"id":"s","createdAt":0}'

/** Each crate's example, its arguments, and what it prints. */
const EXAMPLES = {
  checkpoints: ['capture', ['src', 'checkpoints'], /^[0-9a-f]{64}\n$/],
  config: ['read_config', ['{"RETRIES":"5"}'], /^\{"quiet":false,"retries":5\}/],
  pause: ['is_paused', [], /^Off, 0 waiting/],
  'session-log': ['write_sessions', ['home', '/project', '4', '2'], /^$/],
  snippets: ['save_and_search', ['snippets.jsonl'], /^review: Check/],
  spend: ['price', ['deepseek-flash', '2026-12-28T22:00:00+08:00'], /^¥5.02\n$/],
  steer: ['plan_interrupt', ['Use tabs.'], /^\{"type":"stop"\}\n.*Use tabs/],
  store: ['count_runs', ['runs.json'], /^Run 1\n$/],
  versions: ['plan_reroll', [], /^Keeps \d+ of \d+ events\nSends/],
  'work-window': ['peak_hours', ['2026-03-02T10:00:00+08:00'], /^Paused/],
}

const PACKAGES = Object.keys(EXAMPLES).map((name) => `--package=bridle-${name}`)

after(() => rmSync(folder, { recursive: true }))

/** Whether serde_json keeps the order of keys in a build with these arguments. */
function preservesOrder(...args) {
  const tree = run('cargo', ['tree', '--locked', '--prefix=none', '--format={p} {f}', ...args])
  const serdeJson = tree.split('\n').find((line) => line.startsWith('serde_json '))
  return serdeJson.includes('preserve_order')
}

test("only the command switches on serde_json's preserve_order", () => {
  const { packages } = JSON.parse(run('cargo', ['metadata', '--no-deps', '--format-version=1']))
  for (const { name, features } of packages.filter(({ name }) => PACKAGES.includes(`--package=${name}`))) {
    const ofLibrary = Object.keys(features).filter((feature) => feature !== 'cli')
    assert.ok(!preservesOrder(`--package=${name}`, '--edges=normal', `--features=${ofLibrary}`), name)
  }
  assert.ok(preservesOrder('--package=bridle-session-log', '--edges=normal', '--features=cli'))
})

// A run of the whole workspace has the feature on, since the addons ask for it.
test("the crates' tests pass without preserve_order", () => {
  assert.ok(!preservesOrder(...PACKAGES))
  run('cargo', ['test', '--locked', '--quiet', ...PACKAGES])
})

test('each crate is packaged, and its example runs in a new project', () => {
  const names = Object.keys(EXAMPLES)
  rmSync(join(target, 'package'), { recursive: true, force: true })
  // Cargo's own check would take an earlier package of the same version from its cache. The new project builds them.
  run('cargo', ['package', '--allow-dirty', '--no-verify', ...PACKAGES])

  const packaged = readdirSync(join(target, 'package'))
  const paths = names.map((name) => {
    const archive = packaged.find((file) => file.startsWith(`bridle-${name}-`) && file.endsWith('.crate'))
    // The files in a package all have one old time, by which cargo would take an earlier build for theirs.
    run('tar', ['-xmzf', join(target, 'package', archive)], { cwd: folder })
    const [unpacked, example] = [archive.replace('.crate', ''), `${EXAMPLES[name][0]}.rs`]
    cpSync(join(folder, unpacked, 'examples', example), join(folder, 'src', 'bin', example))
    return `bridle-${name}.path = "${unpacked}"`
  })
  const wanted = names.map(
    (name) => `bridle-${name} = { version = "*", features = [${name === 'session-log' ? '"generate"' : ''}] }`,
  )
  const manifest = [
    '[package]',
    'name = "new"',
    'edition = "2024"',
    '[dependencies]',
    'fs-err = "3"',
    'serde = { version = "1", features = ["derive"] }',
    'serde_json = "1"',
  ]
  writeFileSync(join(folder, 'Cargo.toml'), [...manifest, ...wanted, '[patch.crates-io]', ...paths].join('\n'))

  for (const [example, args, expected] of Object.values(EXAMPLES)) {
    assert.match(run('cargo', ['run', '--bin', example, '--', ...args], { cwd: folder, input: HEADER }), expected)
  }
})

test('cargo install --git gives a working dsh-log', () => {
  const install = ['install', '--git', pathToFileURL(resolve('.')).href, 'bridle-session-log', '--features', 'cli']
  // In a shared build folder, cargo would take an earlier commit's binary for this one's.
  run('cargo', [...install, '--root', folder, '--target-dir', join(folder, 'target')], { cwd: folder })
  run(setup.writeSessions, [join(folder, 'dsh'), '/project', '0', '2'])
  assert.match(run(join(folder, 'bin', 'dsh-log'), ['check', join(folder, 'dsh')]), /2 logs: 2 sound/)
})

// Captures a source tree through the packed addon, beside a hidden git repository of the same tree.

import { execFileSync, spawnSync } from 'node:child_process'
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { compare, inTurns, report, timed } from '../rig/measure.ts'
import { realHosts, tarballOf } from '../rig/setup.ts'

const SOURCE_FILES = 10_000
const LARGEST = 100_000

function filesUnder(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  return entries.map(({ parentPath, name }) => join(parentPath, name)).sort()
}

const bytesOf = (files) => files.reduce((sum, file) => sum + statSync(file).size, 0)

/** Copies of the sources of an installed DSH. Each file gains a line, so that no two copies share their storage. */
function writeTree(tree, copies) {
  const { entry, version } = realHosts.at(-1)
  const installed = entry.split(version)[0] + version
  const isSource = (file) => /\.(m?js|ts|md|json)$/.test(file) && statSync(file).size < LARGEST
  const sources = filesUnder(installed).filter(isSource).slice(0, SOURCE_FILES)
  return Array.from({ length: copies }).flatMap((_, copy) =>
    sources.map((source) => {
      const file = join(tree, String(copy), relative(installed, source).replaceAll('node_modules', 'lib'))
      mkdirSync(dirname(file), { recursive: true })
      writeFileSync(file, Buffer.concat([readFileSync(source), Buffer.from(`// ${copy}\n`)]))
      return file
    }),
  )
}

/** Gives a function that captures, as the start of a step does, and records the step before it. */
function openStore(addon, folder, tree) {
  const service = addon.open('versions', JSON.stringify(folder))
  async function call(method, input) {
    const reply = JSON.parse(await addon.call(service, method, JSON.stringify(input)))
    if (reply.failure) throw new Error(reply.failure.message)
    return reply.value
  }
  const capture = () => call('beginStep', { sessionId: 's', anchor: 'm', folder: tree })
  const changed = () => call('fileList', { place: { sessionId: 's', folder: tree }, target: { kind: 'changes' } })
  return { capture, changed }
}

function openRepository(folder, tree) {
  const env = { ...process.env, GIT_DIR: folder, GIT_WORK_TREE: tree, GIT_CONFIG_GLOBAL: '/dev/null' }
  const git = (...args) => execFileSync('git', args, { env, cwd: tree, stdio: 'pipe' })
  git('init', '--quiet')
  return () => [git('add', '-A'), git('write-tree')]
}

async function measure(folder, copies) {
  const addon = createRequire(import.meta.url)(join(folder, `package/native/${process.platform}-${process.arch}.node`))
  const [work, tree] = [join(folder, 'work'), join(folder, 'work', 'tree')]
  const files = writeTree(tree, copies)
  execFileSync('sync')
  // Both sides read a file again while its time is very recent.
  await sleep(2500)
  console.log(`\n${files.length} files, ${(bytesOf(files) / 2 ** 20).toFixed(0)} MiB`)

  let [store, git, round] = [undefined, undefined, 0]
  const delay = monitorEventLoopDelay({ resolution: 1 })
  const memoryBefore = process.memoryUsage.rss()
  const stalls = []
  let peak = 0
  async function ours() {
    const watching = setInterval(() => {
      peak = Math.max(peak, process.memoryUsage.rss() - memoryBefore)
    }, 5)
    delay.reset()
    delay.enable()
    const time = await timed(store.capture)
    delay.disable()
    clearInterval(watching)
    stalls.push(delay.max / 1e6)
    return time
  }
  const first = await inTurns(copies > 1 ? 1 : 3, {
    ours() {
      store = openStore(addon, join(work, `store-${++round}`), tree)
      return ours()
    },
    git() {
      git = openRepository(join(work, `git-${round}`), tree)
      return timed(git).finally(() => execFileSync('sync'))
    },
  })
  compare('first capture, over git', first.ours, first.git, 1 / 3)

  const same = await inTurns(15, { ours, git: () => timed(git) })
  compare('unchanged, over git', same.ours, same.git, 1)

  const packs = () => bytesOf(filesUnder(join(work, `store-${round}`, 'checkpoints', 'packs')))
  const ten = Array.from({ length: 10 }, (_, at) => files[Math.floor(((at + 0.5) * files.length) / 10)])
  const storedBefore = packs()
  const changed = await inTurns(15, {
    ours() {
      for (const file of ten) appendFileSync(file, '// changed\n')
      return ours()
    },
    git: () => timed(git),
  })
  compare('ten changed files, over git', changed.ours, changed.git, 1)
  const { rows, gaps } = await store.changed()
  if (rows.length !== 10 || gaps.length > 0) throw new Error(`not every capture was whole: ${JSON.stringify(gaps)}`)
  report(`stored for those ${(bytesOf(ten) / 1024).toFixed(0)} KiB`, (packs() - storedBefore) / 15 / 1024, {
    unit: ' KiB',
  })
  report('memory added at the peak', peak / 2 ** 20, { unit: ' MiB' })
  report('longest wait of the event loop', Math.max(...stalls), { unit: ' ms' })
  rmSync(work, { recursive: true })
}

const [folder, copies] = process.argv.slice(2)
if (folder) await measure(folder, Number(copies))
else {
  const folder = mkdtempSync(join(tmpdir(), 'bridle-'))
  execFileSync('tar', ['-xzf', tarballOf('edit-resend'), '-C', folder])
  // Each size has a process of its own, so that its memory is its own.
  const run = (copies) => spawnSync(process.execPath, [import.meta.filename, folder, copies], { stdio: 'inherit' })
  process.exitCode = Math.max(...['1', '10'].map((copies) => run(copies).status ?? 1))
  rmSync(folder, { recursive: true })
}

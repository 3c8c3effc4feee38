// Needs the commands `zstd` and GNU `time`.

import { execFileSync, spawnSync } from 'node:child_process'
import { appendFileSync, copyFileSync, globSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { Dsh } from '../rig/dsh.ts'
import { encodeRows, frameOf, writeLog } from '../rig/log-file.ts'
import { compare, inTurns, median, report, timed } from '../rig/measure.ts'
import { hosts, isOld, setup } from '../rig/setup.ts'
import { writeCodingSession } from './coding-session.js'

const run = (program, ...args) => timed(() => execFileSync(program, args, { stdio: 'ignore' }))

function peakMiB(...args) {
  const { stderr } = spawnSync('time', ['-f', '%M', setup.dshLog, ...args], { encoding: 'utf8' })
  return stderr.trim().split('\n').at(-1) / 1024
}

async function inspect(ctx, id) {
  const [start, before] = [performance.now(), process.memoryUsage.rss()]
  await ctx.get('sessionPersistence').inspect(id)
  return { time: performance.now() - start, growth: (process.resourceUsage().maxRSS * 1024 - before) / 2 ** 20 }
}

const dsh = new Dsh(hosts.find(isOld), { probe: true })
await dsh.start()
const source = globSync('crates/*/src/**/*.rs')
  .map((path) => readFileSync(path, 'utf8'))
  .join('')
const write = (id, count, quickly) =>
  dsh.evaluate(writeCodingSession, { id, count, quickly, source, cwd: dsh.home.workspace })
const [log, tenfold] = [await write('usual', 500_000, false), await write('tenfold', 5_000_000, true)]
const { events } = JSON.parse(execFileSync(setup.dshLog, ['check', log, '--json']))
console.log(`${events} events, ${(statSync(log).size / 2 ** 20).toFixed(1)} MiB compressed`)

const readings = []
for (let round = 0; round < 5; round++) {
  await dsh.restart('SIGKILL')
  readings.push(await dsh.evaluate(inspect, 'usual'))
}
await dsh.stop('SIGKILL')
const host = median(readings.map(({ time }) => time))

const [damaged, rewritten] = ['damaged', 'rewritten'].map((name) => join(dsh.home.user, `${name}.zstd`))
const times = await inTurns(15, {
  summary: () => run(setup.dshLog, 'summary', log),
  tenfold: () => run(setup.dshLog, 'summary', tenfold),
  // With its helper thread, `zstd` spends ten times as long handing over small frames as decoding them.
  bare: () => run('zstd', '--test', '--no-asyncio', log),
  check: () => run(setup.dshLog, 'check', log),
  rewrite: () => run('sh', '-c', 'zstd --no-asyncio -dc "$0" | zstd -fo "$1" && sync "$1"', log, rewritten),
  repair() {
    copyFileSync(log, damaged)
    appendFileSync(damaged, frameOf([{ type: 'acme/note', seq: events, time: 0, data: {} }]))
    return run(setup.dshLog, 'repair', '--write', damaged)
  },
})
compare("summary over the host's inspect", times.summary, host, 0.167)
compare('summary over bare decompression', times.summary, times.bare, 1.5)
compare('summary at ten times the size', times.tenfold, times.summary, 10)
report("summary's peak memory", peakMiB('summary', log), { atMost: 32, unit: ' MiB' })
report('  at ten times the size', peakMiB('summary', tenfold), { unit: ' MiB' })
report("  the host's growth", median(readings.map(({ growth }) => growth)), { unit: ' MiB' })
compare('repair over a check and a rewrite', times.repair, times.check + times.rewrite, 3)
copyFileSync(`${damaged}.before-repair`, damaged)
report("repair's peak memory", peakMiB('repair', '--write', damaged), { unit: ' MiB' })

/** A log in which so many prompts are queued, and then taken one by one. */
function longQueue(count) {
  const prompt = (id) => ({ id, role: 'user', content: [{ type: 'text', text: id }], source: { kind: 'user' } })
  const edits = Array.from({ length: 2 * count }, (_, start) =>
    start < count ? { start, inserted: [prompt(`m${start}`)] } : { start: 0, removedCount: 1, inserted: [] },
  )
  const toRow = (edit, seq) => ({ type: 'agent/inbox/spliced', seq, time: 0, data: { target: 'next-turn', ...edit } })
  const header = { type: 'session', version: 0, id: 'queue', createdAt: 0, delegationDepth: 0 }
  const path = join(dsh.home.user, `queue-${count}.zstd`)
  writeLog(path, encodeRows([header, ...edits.map(toRow)]))
  return path
}
const [short, long] = [4000, 40_000].map(longQueue)
const queues = await inTurns(5, {
  short: () => run(setup.dshLog, 'show', short),
  long: () => run(setup.dshLog, 'show', long),
})
compare('show of 40,000 queued messages over 4,000', queues.long, queues.short, 15)
await dsh.close()

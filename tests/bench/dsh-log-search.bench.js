// `search` and `cost` on a large home. Needs the commands `rg`, `zstd`, `xargs` and GNU `time`.
// BRIDLE_BENCH_SESSIONS lists the sizes of home to try.

import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import { availableParallelism, loadavg } from 'node:os'
import { join } from 'node:path'
import { Dsh } from '../rig/dsh.ts'
import { compare, inTurns, report, timed } from '../rig/measure.ts'
import { hosts, isOld, setup } from '../rig/setup.ts'
import { fillHome, writeOriginals } from './dsh-log-home.js'

const COMMON = 'self'

// The output goes to a pipe, since `rg` may stop early if nobody reads it.
// A search that finds nothing exits with 1, which stops the benchmark.
const run = (program, args, input) => execFileSync(program, args, { input, maxBuffer: 2 ** 31 })

const dsh = new Dsh(hosts.find(isOld), { probe: true })
await dsh.start()
const { originals, rareWord } = await writeOriginals(dsh)
await dsh.stop('SIGKILL')

for (const count of (process.env.BRIDLE_BENCH_SESSIONS ?? '100,1000').split(',').map(Number)) {
  const home = join(dsh.home.user, `home-${count}`)
  const logs = fillHome(home, originals, count)
  const ours = (...args) => run(setup.dshLog, [...args, '--home', home])
  const textBytes = Number(run('sh', ['-c', 'xargs zstd -dc --no-asyncio | wc -c'], logs.join('\n')))
  const { total } = JSON.parse(ours('cost', '--json'))
  assert.ok(total.cost > 0)
  const [rare, common] = [rareWord, COMMON].map((word) => JSON.parse(ours('search', word, '--json')).length)
  assert.ok(rare > 0 && rare < common, `"${rareWord}" must be found, and less often than "${COMMON}"`)
  console.log(`${count} sessions, ${Math.round(textBytes / 1e6)} MB of text, ${total.requests} requests`)
  console.log(`"${rareWord}" is in ${rare} messages, and "${COMMON}" in ${common}`)

  const rg = (word) => run('rg', ['--no-config', '--no-ignore', '-z', '-c', word, home])
  const share = `${Math.ceil(count / availableParallelism())}`
  const bare = (cores) =>
    run('xargs', ['-P', `${cores}`, '-n', share, 'zstd', '-q', '--test', '--no-asyncio'], logs.join('\n'))
  const times = await inTurns(3, {
    rare: () => timed(() => ours('search', rareWord)),
    rgRare: () => timed(() => rg(rareWord)),
    common: () => timed(() => ours('search', COMMON)),
    rgCommon: () => timed(() => rg(COMMON)),
    tools: () => timed(() => ours('search', rareWord, '--tools')),
    cost: () => timed(() => ours('cost')),
    bare: () => timed(() => bare(availableParallelism())),
    bareAlone: () => timed(() => bare(1)),
  })
  compare('search over rg -z, for the rare word', times.rare, times.rgRare, 1)
  compare('  with --tools', times.tools, times.rgRare, 1)
  compare('  for the common word', times.common, times.rgCommon, 1)
  compare('cost over bare decompression on every core', times.cost, times.bare, 1.5)
  compare('  on one core', times.cost, times.bareAlone, 1.5)
  for (const call of [['search', rareWord], ['search', COMMON, '--tools'], ['cost']]) {
    const options = { encoding: 'utf8', stdio: ['ignore', 'ignore', 'pipe'] }
    const { status, stderr } = spawnSync('time', ['-f', '%M', setup.dshLog, ...call, '--home', home], options)
    assert.equal(status, 0, stderr)
    report(`peak memory of ${call.join(' ')}`, Number(stderr) / 1024, { atMost: 64, unit: ' MiB' })
  }
}
console.log(`The load was ${loadavg()[0].toFixed(1)} on ${availableParallelism()} cores`)
await dsh.close()

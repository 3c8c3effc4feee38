// What counting costs: its time in a streamed reply, and its store after a year.

import { execFileSync } from 'node:child_process'
import { existsSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Dsh } from '../rig/dsh.ts'
import { compareInPairs, report, timed } from '../rig/measure.ts'
import { tarballOf } from '../rig/setup.ts'
import { onEachHost } from './hosts.js'

const DAY_MS = 86_400_000
const [REQUESTS_A_DAY, TASKS_A_DAY, SESSIONS_A_DAY] = [2000, 100, 20]

/** For `dsh.evaluate`: the milliseconds of one reply, read through every hook of the host. */
async function streamOnce(ctx) {
  const messages = [{ id: 'm', role: 'user', source: { kind: 'user' }, content: [{ type: 'text', text: 'Go' }] }]
  const [start, types] = [performance.now(), new Set()]
  const request = { provider: 'deepseek-official', model: 'deepseek-v4-pro', messages }
  for await (const { type } of ctx.get('llm').stream(request)) types.add(type)
  if (!types.has('usage')) throw new Error(`the reply had only ${[...types]}`)
  return performance.now() - start
}

await onEachHost({ plugins: ['work-window'], probe: true }, async (metered) => {
  const bare = new Dsh(metered.host, { probe: true })
  await bare.start()
  for (const dsh of [metered, bare]) dsh.model.script(() => ({ text: Array(2000).fill('word ') }))
  const jobs = { ours: () => metered.evaluate(streamOnce), theirs: () => bare.evaluate(streamOnce) }
  await compareInPairs('a reply of 2,000 pieces with no pause, over a bare host', 201, jobs, 1.05).finally(() =>
    bare.close(),
  )
})

// In memory where that can be had, since each entry is synced and the disk's speed is not the question.
const folder = mkdtempSync(join(existsSync('/dev/shm') ? '/dev/shm' : tmpdir(), 'bridle-'))
const unpacked = mkdtempSync(join(tmpdir(), 'bridle-'))
execFileSync('tar', ['-xzf', tarballOf('work-window'), '-C', unpacked])
const addon = createRequire(import.meta.url)(join(unpacked, `package/native/${process.platform}-${process.arch}.node`))
const open = (now) =>
  addon.open('window', JSON.stringify({ config: {}, cacheFolder: folder, folder, writer: `${now}`, now }))

let now = Date.parse('2027-01-01T00:00:00Z')
for (let day = 0; day < 365; day++) {
  const window = open(now)
  const call = async (method, input) => {
    const { failure } = JSON.parse(await addon.call(window, method, JSON.stringify(input)))
    if (failure) throw new Error(failure.message)
  }
  await call('compactSpend', now)
  for (let request = 0; request < REQUESTS_A_DAY; request++) {
    const task = Math.floor((request * TASKS_A_DAY) / REQUESTS_A_DAY)
    const sessionId = `session-${day}-${task % SESSIONS_A_DAY}`.padEnd(44, '0')
    const tell = (event) => call('meter', { sessionId, event, now })
    const messageId = `${day}-${task}`.padEnd(36, '-')
    await tell({
      kind: 'prompt',
      messageId,
      text: 'Fix the failing test in the parser, then run all the others',
      isGoalRound: false,
    })
    const model = { provider: 'deepseek-official', name: request % 3 ? 'deepseek-flash' : 'deepseek-v4-pro' }
    await tell({
      kind: 'used',
      sentAt: now,
      model,
      usage: { inputTokens: 2000, cacheReadTokens: 90_000, outputTokens: 700 },
      isAside: false,
    })
    now += DAY_MS / REQUESTS_A_DAY
  }
  await call('saveSpend', now - 1)
}
const sizes = readdirSync(join(folder, 'spend')).map((name) => statSync(join(folder, 'spend', name)).size)
console.log(`\nA year of ${REQUESTS_A_DAY} requests and ${TASKS_A_DAY} tasks a day`)
report('the store', sizes.reduce((sum, size) => sum + size) / 2 ** 20, { unit: ' MiB' })
report('reading it at a start', await timed(() => open(now)), { unit: ' ms' })
for (const each of [folder, unpacked]) rmSync(each, { recursive: true })

// What all five cost, beside a bare host.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { gzipSync } from 'node:zlib'
import { todo } from '../e2e/task.js'
import { Dsh } from '../rig/dsh.ts'
import { compareInPairs, median, memory, report, timed } from '../rig/measure.ts'
import { ALL_PLUGINS } from '../rig/setup.ts'
import { grow, longSession, onEachHost } from './hosts.js'

const START_PAIRS = 151
const USED_STARTS = 30
const IDLE_SECONDS = 20
const PROFILED_STEPS = 40

async function startProfile() {
  globalThis.profiler = new (process.getBuiltinModule('node:inspector/promises').Session)()
  globalThis.profiler.connect()
  await globalThis.profiler.post('Profiler.enable')
  await globalThis.profiler.post('Profiler.setSamplingInterval', { interval: 100 })
  await globalThis.profiler.post('Profiler.start')
}

/** The milliseconds with our code on the stack, less those of the listeners that ours hand over to. */
async function stopProfile() {
  const { profile } = await globalThis.profiler.post('Profiler.stop')
  const isOurs = new Map()
  for (const { id, callFrame, children = [] } of profile.nodes) {
    const isNext = callFrame.functionName === 'next' && callFrame.url.includes('cordis')
    isOurs.set(id, callFrame.url.includes('dsh-bridle-') || (isOurs.get(id) && !isNext))
    for (const child of children) isOurs.set(child, isOurs.get(id))
  }
  return profile.samples.reduce((sum, id, at) => sum + (isOurs.get(id) ? profile.timeDeltas[at] : 0), 0) / 1000
}

/** It follows `memory`, which collects. */
const heap = () => process.memoryUsage().heapUsed / 2 ** 20

function runTask(session) {
  let left = PROFILED_STEPS
  session.script(() => --left > 0 && { calls: [todo(left)] })
  return grow(session, 1)
}

// A window that is hours away.
const hour = (new Date().getUTCHours() + 6) % 20
const config = { 'work-window': { timeZone: 'UTC', pauseWindows: `${hour}:00-${hour + 3}:00` } }

// The tests' cache of compiled code is not there when a person starts DSH.
const env = { NODE_COMPILE_CACHE: undefined }

await onEachHost({ plugins: ALL_PLUGINS, probe: true, config, env }, async (five) => {
  const bare = new Dsh(five.host, { probe: true, env })
  await bare.start()
  const sizes = new Map([five, bare].map((dsh) => [dsh, []]))
  async function startUp(dsh) {
    await Promise.all([five.stop(), bare.stop()])
    const time = await timed(() => dsh.start())
    sizes.get(dsh).push(await dsh.evaluate(memory))
    return time
  }
  const starts = { ours: () => startUp(five), theirs: () => startUp(bare) }
  await compareInPairs('start-up over a bare host', START_PAIRS, starts, 1.06)
  report('memory added', median(sizes.get(five)) - median(sizes.get(bare)), { atMost: 25, unit: ' MiB' })

  async function addedBy(read) {
    const [ours, theirs] = await Promise.all([five, bare].map((dsh) => dsh.evaluate(read)))
    return ours - theirs
  }
  const converse = (turns) => Promise.all([five, bare].map((dsh) => longSession(dsh, turns, 5)))

  // Once it has called the model, even a bare host settles at one of two sizes by chance, so a median would flip.
  let short
  let total = 0
  for (let round = 0; round < USED_STARTS; round++) {
    await Promise.all([five.restart(), bare.restart()])
    short = await converse(20)
    total += await addedBy(memory)
  }
  report(`memory added at 20 turns, mean of ${USED_STARTS} starts`, total / USED_STARTS, { atMost: 25, unit: ' MiB' })
  report('  of the JavaScript heap', await addedBy(heap), { unit: ' MiB' })

  // Profiles take memory too, so they come after.
  const long = await converse(2000)
  report('memory added at 2000 turns, one reading', await addedBy(memory), { atMost: 25, unit: ' MiB' })
  report('  of the JavaScript heap', await addedBy(heap), { unit: ' MiB' })

  async function timeInOurCode(work) {
    await five.evaluate(startProfile)
    await work()
    return five.evaluate(stopProfile)
  }
  for (const [[session], turns] of [
    [short, 20],
    [long, 2000],
  ]) {
    const task = await timeInOurCode(() => runTask(session))
    report(`our hooks, each step of a task at ${turns} turns`, task / PROFILED_STEPS, { atMost: 1, unit: ' ms' })
    const replies = await timeInOurCode(() => grow(session, PROFILED_STEPS))
    report('  each whole turn of one step', replies / PROFILED_STEPS, { unit: ' ms' })
  }

  await sleep(5000)
  const idle = await timeInOurCode(() => sleep(IDLE_SECONDS * 1000))
  report(`time in our code over ${IDLE_SECONDS} idle seconds`, idle, { unit: ' ms' })
  await bare.close()

  for (const name of five.isOld ? ALL_PLUGINS : []) {
    const script = readFileSync(join(five.home.profile(), 'node_modules', `dsh-bridle-${name}`, 'client.js'))
    report(`${name}'s browser half, gzipped`, gzipSync(script).length / 1000, { atMost: 25, unit: ' KB' })
  }
})

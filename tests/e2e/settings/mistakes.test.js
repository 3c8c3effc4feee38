import assert from 'node:assert/strict'
import { readdirSync } from 'node:fs'
import { test } from 'node:test'
import { onEachHost, until } from '../../rig/index.ts'
import { finishes, playDelegation, startTask } from '../task.js'
import { beginWindow, CONFIG, endWindow, isHeld, reconfigure, statusOf, withWindow } from '../work-window/window.js'

const id = 'bridle-work-window'
const GOOD = { ...CONFIG, holidaySync: false }

/** Makes `row` the plugin's only row, and waits for a mistake that matches. */
async function writeRow(dsh, row, mistake) {
  const write = () => dsh.configure({ plugins: [], patch: [row] })
  // A host's watcher misses a write that comes right after another.
  const again = setInterval(write, 3000)
  write()
  const matches = async () => mistake.test((await statusOf(dsh)).mistake)
  await until(`the mistake to match ${mistake}`, matches).finally(() => clearInterval(again))
}

async function heldPrompt(dsh, text) {
  const session = await dsh.newSession()
  await session.prompt(text)
  await isHeld(session, 1)
  return session
}

// If a mistake were missed, the defaults would download holidays.
const offline =
  'globalThis.fetch=(real=>(to,...more)=>/127\\.0\\.0\\.1/.test(to.url??to)?real(to,...more):Promise.reject())(fetch)'
const preload = [`data:text/javascript,${encodeURIComponent(offline)}`]

onEachHost('a mistake in the config', { ...withWindow(['work-window']), preload }, (dsh) => {
  test('the last good config holds old and new tasks through every kind of mistake, and a restart', async () => {
    await beginWindow(dsh)
    const sessions = [await heldPrompt(dsh, 'Before')]
    const { pauseWindows, ...rest } = GOOD
    for (const [row, mistake] of [
      [
        { id, config: { ...rest, pauseWindow: pauseWindows } },
        /"pauseWindow" is not a key. The nearest is pauseWindows/,
      ],
      [{ id, config: { ...GOOD, timeZone: 'Europe/Berln' } }, /The nearest is Europe\/Berlin. The last good/],
      [{ id, confg: GOOD }, /"confg" .* The nearest is config/],
      [{ id, config: rest, pauseWindows }, /"pauseWindows" stands beside config/],
      [{ id: 'bridle-work-windw', config: GOOD }, /no plugin has that id/],
      [{ id, name: 'dsh-work-window', config: GOOD }, /its name is not dsh-bridle-work-window/],
      [{ id, config: { ...GOOD, providers: 'deepseek-offical' } }, /no such provider. It has .*deepseek-official/],
      [{ id, config: [GOOD] }, /config cannot be/],
    ]) {
      await writeRow(dsh, row, mistake)
      assert.match(dsh.process.output, mistake)
      sessions.push(await heldPrompt(dsh, 'After'))
    }
    await dsh.restart('SIGKILL')
    const { mistake, timeZone, state } = await statusOf(dsh, 'lang=zh')
    assert.deepEqual([timeZone, state], ['UTC', 'paused'])
    assert.match(mistake, /config 不能是.*沿用上一份正确的配置/)
    sessions.push(await heldPrompt(dsh, 'After the restart'))
    assert.equal(dsh.model.requests.length, 0)

    await endWindow(dsh)
    for (const session of sessions) await finishes(session, 1)
  })
})

const firstEver = withWindow(['work-window', 'snippets', 'pause'], { timeZone: 'CST' })
firstEver.config.snippets = { snippetDir: '~/mine' }
firstEver.config.pause = { delay: 1 }

onEachHost('a mistake in the first config', { ...firstEver, env: { LC_ALL: 'zh_CN.UTF-8' } }, (dsh) => {
  test('the terminal says so in its language', async () => {
    assert.match(dsh.process.output, /dsh-bridle-work-window 的配置有误： timeZone 不能是 "CST".*cordis\.patch\.yml/)
    assert.match(dsh.process.output, /dsh-bridle-pause 的配置有误： 没有 "delay" 这个键/)
  })

  test('snippets touches no folder while its own is in doubt', async () => {
    const { kind, text } = await (await dsh.newSession()).command('/snip').catch((error) => ({ text: error.message }))
    assert.match(text, /The nearest is snippetsDir/, kind)
    assert.ok(!readdirSync(dsh.home.path).includes('snippets'))
  })

  test('every task waits, Run now lets one through, and a good config lets the rest go', async () => {
    const [urgent, other] = [await heldPrompt(dsh, 'Urgent'), await heldPrompt(dsh, 'Other')]
    assert.match((await statusOf(dsh)).summary, /until the config's mistake is fixed/)
    await dsh.post('/api/work-window/run-now', { sessionId: urgent.id })
    await finishes(urgent, 1)
    assert.equal(other.requests.length, 0)
    await reconfigure(dsh, {}, ({ mistake }) => mistake === null)
    await finishes(other, 1)
  })
})

onEachHost('a new config', withWindow(['work-window']), (dsh) => {
  test('keeps a Run now going and a subagent waiting, and reaches the system prompt', async () => {
    const [running, parent] = [await startTask(dsh), await dsh.newSession()]
    const child = playDelegation(parent, dsh.isOld ? { run_in_background: true } : {})
    await parent.ask('Delegate')
    await child.started()
    await beginWindow(dsh)
    await running.prompt('Queued')
    await isHeld(running, 1)
    await dsh.post('/api/work-window/run-now', { sessionId: running.id })
    child.finishStep()
    await isHeld(parent)

    await reconfigure(dsh, { timeZone: 'Etc/UTC' }, ({ timeZone }) => timeZone === 'Etc/UTC')
    running.finishStep()
    await until('the queued prompt to be read', () => running.requests.at(-1).said.includes('Queued'))
    assert.match(running.requests.at(-1).system, /Etc\/UTC/)
    assert.equal(child.requests().length, 1)
    await endWindow(dsh)
    await until('the subagent to go on', () => child.requests().length > 1)
  })
})

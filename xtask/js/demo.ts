// Runs a real DSH with all five plugins until Ctrl-C. `cargo xtask demo` passes its options as JSON.

import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { Dsh } from '../../tests/rig/dsh.ts'
import { ALL_PLUGINS, hosts } from '../../tests/rig/setup.ts'
import { GREET, playDemo } from './demo-model.ts'
import { playOutages } from './demo-outage.ts'

const { realKey, window }: { realKey: boolean; window: number | null } = JSON.parse(process.argv[2] ?? '')

const TIPS = `
Send any message${realKey ? '' : ' (the scripted model plays a task of five slow steps)'}, then try:
  Pause     Press the button left of Stop. Press Enter here to restart DSH, then resume.
  Outage    Send "outage" or "balance": the scripted provider fails, and the task waits.
  Steer     Open Steer at the bottom left, and send a correction while it works.
  Edit      Hover over a message of yours and edit it, or press Regenerate. Either can put the files back.
  Snippets  Send "save hello: Good morning", then type /hello and pick it.
  Window    ${window ? 'A pause window has begun: what you send now waits for its end.' : 'Start again with --window to begin inside a pause window.'}

Ctrl-C stops DSH and deletes its home.`

function windowFromNow(minutes: number): object {
  const now = Date.now()
  const clock = (time: number) => new Date(time).toLocaleTimeString('en-GB', { hourCycle: 'h23' })
  return {
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    pauseWindows: `${clock(now)}-${clock(now + minutes * 60_000)}`,
    workdays: ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'],
    calendar: 'none',
  }
}

const [host] = hosts
if (!host) throw new Error('no host was installed')
const { DEEPSEEK_API_KEY, DEEPSEEK_BASE_URL } = process.env
const dsh = new Dsh(host, { plugins: ALL_PLUGINS, env: realKey ? { DEEPSEEK_API_KEY, DEEPSEEK_BASE_URL } : {} })
writeFileSync(join(dsh.home.workspace, 'greet.js'), GREET)
dsh.model.script(playDemo)
dsh.model.script(playOutages())
dsh.model.titleFor = () => 'A slow task'

let isClosing = false
async function close(code: number): Promise<void> {
  if (isClosing) return
  isClosing = true
  // A clean stop also ends the commands that an agent has started.
  await dsh.stop()
  await dsh.close()
  process.exit(code)
}

function fail(error: unknown): Promise<void> {
  if (!isClosing) console.error(error)
  return close(1)
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => close(0))

async function run(): Promise<void> {
  console.log(`Starting DSH ${host?.version} in ${dsh.home.user}`)
  await dsh.install()
  if (window) dsh.configure({ config: { 'work-window': windowFromNow(window) } })
  await dsh.start()
  await dsh.workspaceId()
  console.log(`\nOpen ${dsh.loginUrl}\n${TIPS}`)
  for await (const _ of createInterface({ input: process.stdin })) {
    await dsh.restart()
    console.log(`DSH has restarted: ${dsh.loginUrl}`)
  }
}

await run().catch(fail)

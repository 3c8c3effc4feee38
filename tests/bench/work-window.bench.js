// By the real clock.

import { CONFIG, isHeld } from '../e2e/work-window/window.js'
import { report } from '../rig/measure.ts'
import { onEachHost } from './hosts.js'

const clock = (time) => new Date(time).toISOString().slice(11, 19)

await onEachHost({ plugins: ['work-window'] }, async (dsh) => {
  const end = Math.ceil(Date.now() / 1000) * 1000 + 20_000
  dsh.configure({ config: { 'work-window': { ...CONFIG, pauseWindows: `${clock(end - 60_000)}-${clock(end)}` } } })
  await dsh.restart()
  const session = await dsh.newSession()
  await session.prompt('Later')
  await isHeld(session, 1)
  await dsh.restart()
  const { at } = await session.request(1)
  report("after a restart, from the window's end to the request", performance.timeOrigin + at - end, {
    atMost: 2000,
    unit: ' ms',
  })
})

import { pausedTask } from '../e2e/pause/pause.js'
import { startTask } from '../e2e/task.js'
import { allFive } from '../e2e/together/everything.js'
import { beginWindow, statusOf } from '../e2e/work-window/window.js'
import { Dsh } from '../rig/dsh.ts'
import { compare, inTurns, timed } from '../rig/measure.ts'
import { until } from '../rig/wait.ts'
import { onEachHost } from './hosts.js'

/** Times one more message behind 49, and takes it out again. */
async function fiftieth(session) {
  for (let count = 1; count < 50; count++) await session.prompt(`Message ${count}`)
  return async () => {
    const time = await timed(() => session.prompt('Message 50'))
    await session.dsh.evaluate(async (ctx, id) => {
      const { inbox, session } = ctx.get('agents').get(id)
      inbox.remove(inbox.nextTurn.at(-1).id)
      await ctx.get('sessions').flush(session)
    }, session.id)
    return time
  }
}

async function holdSessions(dsh, count) {
  await beginWindow(dsh)
  for (let held = 0; held < count; held++) await (await dsh.newSession()).prompt('Later')
  await until(`${count} to be held`, async () => (await statusOf(dsh)).heldCount === count)
}

await onEachHost(allFive(), async (dsh) => {
  const bare = new Dsh(dsh.host, { probe: true })
  await bare.start()
  const { held, ordinary } = await inTurns(101, {
    held: await fiftieth(await pausedTask(dsh)),
    ordinary: await fiftieth(await startTask(bare)),
  })
  compare('queueing the 50th message behind a pause, over the same on a bare host', held, ordinary, 2)
  await bare.close()

  const [few, many] = [new Dsh(dsh.host, allFive()), new Dsh(dsh.host, allFive())]
  await Promise.all([few.start(), many.start()])
  await holdSessions(few, 10)
  await holdSessions(many, 200)
  for (const path of ['/api/work-window/status', '/api/pause/status']) {
    const times = await inTurns(101, { few: () => timed(() => few.get(path)), many: () => timed(() => many.get(path)) })
    compare(`${path} with 200 held sessions over 10`, times.many, times.few, 3)
  }
  await Promise.all([few.close(), many.close()])
})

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

/** A message to an idle agent starts a run, and no plugin can prevent that. All that this holder does is cancel it. */
async function heldByCancelling(dsh) {
  const session = await dsh.newSession()
  await session.ask('Hello')
  await dsh.evaluate((ctx) => {
    const cause = { kind: 'hook', reason: 'held' }
    ctx.on(
      'agent/status',
      ({ agent, status }) => void (status === 'running' && agent.cancel(cause, { keepInbox: true })),
    )
  })
  return session
}

async function holdSessions(dsh, count) {
  await beginWindow(dsh)
  for (let held = 0; held < count; held++) await (await dsh.newSession()).prompt('Later')
  await until(`${count} to be held`, async () => (await statusOf(dsh)).heldCount === count)
}

await onEachHost(allFive(), async (dsh) => {
  const bare = new Dsh(dsh.host, { probe: true })
  const least = new Dsh(dsh.host, { probe: true })
  await Promise.all([bare.start(), least.start()])
  const times = await inTurns(101, {
    held: await fiftieth(await pausedTask(dsh)),
    unheld: await fiftieth(await startTask(dsh)),
    bare: await fiftieth(await startTask(bare)),
    least: await fiftieth(await heldByCancelling(least)),
  })
  compare('queueing the 50th message behind a pause, over behind a running turn', times.held, times.unheld, 2)
  compare('  over behind a running turn on a bare host', times.held, times.bare, 2)
  compare('  the least that any holder costs, over the same', times.least, times.bare)
  await Promise.all([bare.close(), least.close()])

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

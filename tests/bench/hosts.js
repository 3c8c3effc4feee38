// What the benchmarks on a real host share.

import { Dsh } from '../rig/dsh.ts'
import { realHosts } from '../rig/setup.ts'

export async function onEachHost(options, measure) {
  for (const host of realHosts) {
    console.log(`\nDSH ${host.version}`)
    const dsh = new Dsh(host, options)
    await dsh.start()
    await measure(dsh).finally(() => dsh.close())
  }
}

/** A session of that many turns. Each reply is streamed in `pieces`, which 0.1 logs as an event apiece. */
export async function longSession(dsh, turns, pieces = 200) {
  const session = await dsh.newSession()
  session.script(() => ({ text: Array(pieces).fill('word ') }))
  await grow(session, turns)
  return session
}

/** It needs the probe. */
export async function grow(session, turns) {
  const { dsh } = session
  const askMany = async (ctx, [id, count]) => {
    const agent = ctx.get('agents').get(id)
    for (let turn = 0; turn < count; turn++) {
      const content = [{ type: 'text', text: `Question ${agent.session.seq}` }]
      agent.followup({ id: crypto.randomUUID(), role: 'user', content, source: { kind: 'user' } })
      await agent.whenIdle()
    }
  }
  for (let left = turns; left > 0; left -= 50) {
    await dsh.evaluate(askMany, [session.id, Math.min(left, 50)])
    // Each request holds the whole history.
    dsh.model.requests.length = 0
  }
}

/** How long after `act` begins the model gets its next request. */
export async function timeToRequest(dsh, act) {
  const [before, start] = [dsh.model.requests.length, performance.now()]
  const arrived = Promise.withResolvers()
  dsh.model.script(() => void arrived.resolve())
  await Promise.all([act(), arrived.promise])
  return dsh.model.requests[before].at - start
}

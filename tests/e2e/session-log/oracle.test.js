import assert from 'node:assert/strict'
import { test } from 'node:test'
import { everyHost, onEachHost } from '../../rig/index.ts'
import { playDelegation, startTask, succeed } from '../task.js'
import { derivedMessages, dshLog, faultsIn, writeGeneratedSessions } from './dsh-log.js'

onEachHost('the host as the oracle of dsh-log', { probe: true, hosts: everyHost }, (dsh) => {
  test('it opens generated logs, and derives the same messages', async () => {
    for (const id of writeGeneratedSessions(dsh, dsh.format, 40)) {
      const { messages } = dshLog(dsh, 'summary', id).output
      assert.deepEqual(await derivedMessages(dsh, id), messages, id)
    }
  })

  test('its own logs are sound and read as it reads them, after compaction, a fork and a crash', async () => {
    const [compacted, parent] = [await dsh.newSession(), await dsh.newSession()]
    compacted.script(({ said }) => ({
      reasoning: '想一想',
      text: said.length < 3 ? Array(900).fill('word ') : 'Summary',
    }))
    for (const prompt of ['A', 'B']) await compacted.ask(prompt)
    const fork = dsh.session((await compacted.call('fork')).sessionId)
    await fork.ask('C')
    await succeed(compacted, '/compact')
    const delegation = playDelegation(parent)
    delegation.finishStep()
    await parent.prompt('Delegate')
    await delegation.reported()
    await parent.idle()
    const crashed = await startTask(dsh, 3)
    const totals = (await dsh.sessions()).find(({ sessionId }) => sessionId === parent.id).projections.values.tokenUsage
    await dsh.evaluate((ctx) =>
      Promise.all(
        ctx
          .get('sessions')
          .list()
          .map((session) => ctx.get('sessions').flush(session)),
      ),
    )
    await dsh.restart('SIGKILL')

    // 0.2 migrates no subagent of 0.1's.
    assert.deepEqual(
      faultsIn(dsh).map(({ event }) => event),
      dsh.isOld ? ['subagent/descriptor'] : [],
    )
    const { tokens } = dshLog(dsh, 'summary', parent.id).output
    assert.deepEqual([tokens.inputTokens, tokens.outputTokens], [totals.uncachedInputTokens, totals.outputTokens])
    for (const session of [compacted, fork, parent, crashed]) {
      const { messages, repairEvents, storedEventCount, eventCount } = dshLog(dsh, 'summary', session.id).output
      assert.deepEqual(await derivedMessages(dsh, session.id), messages)
      assert.deepEqual((await session.events()).slice(storedEventCount, eventCount), repairEvents)
      assert.equal(repairEvents.length, session === crashed ? 2 : 0)
    }
  })
})

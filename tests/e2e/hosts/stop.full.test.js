// A turn that is stopped before the reply begins. `cancelTurn` in the kit says why DSH 0.1 logs no end for it.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { everyHost, isMid, onEachHost } from '../../rig/index.ts'
import { post } from '../steer/steer.js'
import { startTask } from '../task.js'

async function isEndLogged(dsh, stop) {
  const session = await startTask(dsh)
  await stop(session)
  await session.idle()
  return (await session.events()).some(({ type }) => type === 'turn/end')
}

onEachHost('a host with no plugin of ours', { plugins: [], hosts: everyHost }, (dsh) => {
  test('its Stop logs the end of the turn only from 0.2 on', async () => {
    assert.equal(await isEndLogged(dsh, (session) => session.cancel()), !dsh.isOld && !isMid(dsh.host))
  })
})

onEachHost('our own cancel', { plugins: ['steer'], hosts: everyHost }, (dsh) => {
  test('it logs the end of the turn', async () => {
    assert.equal(await isEndLogged(dsh, (session) => post(session, 'cancel')), true)
  })
})

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { hosts } from '../../rig/index.ts'
import { Record } from './record.js'
import { soak } from './soak.js'
import { Bill } from './spending.js'
import { checkRestore } from './workspace.js'

for (const host of hosts) {
  test(`a short soak loses nothing, on DSH ${host.version}`, (t) =>
    soak(t, host, { seed: 1, operations: 120, kills: 3 }))
}

test('the soak fails on a host that delivers messages twice', async (t) => {
  const deliverTwice = (ctx) =>
    void ctx.on('agent/pre-step', async ({ messages }, next) => {
      const copies = messages
        .filter(({ source }) => source.kind === 'user')
        .map((it) => ({ ...it, id: `copy-${it.id}` }))
      const decision = await next()
      return { ...decision, messages: [...decision.messages, ...copies] }
    })
  const prepare = (dsh) => dsh.evaluate(deliverTwice)
  await assert.rejects(
    soak(t, hosts[0], { seed: 1, operations: 120, kills: 0, prepare }),
    /SEED=\d+ failed.*delivered twice/s,
  )
})

test('the record catches a loss, a wrong order, a request while held and a queue that passes a failed task', () => {
  const record = new Record('s')
  for (const text of ['a', 'b', 'lost']) record.add(text, 'queue').isOwed = true
  record.add('x', 'interrupt').aheadOf = ['a']
  record.allowances.set('pause', 0)
  record.takeOutage({ at: 1, said: ['b'] })
  record.takeRequest({ sessionId: 's', said: ['b', 'a', 'x'] })
  const causes = record.violations.map((text) => text.split(',')[0])
  assert.deepEqual(causes, [
    'a request was made while held by pause',
    'a ran ahead of the task that an outage stopped',
    'a came out of order',
    'x should have come before a',
  ])
  assert.deepEqual(
    record.outstanding().map(({ text }) => text),
    ['lost'],
  )
})

test('the soak catches a restore that loses a person’s change or makes up bytes', () => {
  const history = { known: new Set(['a:01']), byHand: new Set(['02']) }
  checkRestore({ before: { a: '03', b: '04' }, after: { a: '01' }, ...history })
  assert.throws(() => checkRestore({ before: { a: '02' }, after: { a: '01' }, ...history }), /person's own a/)
  assert.throws(() => checkRestore({ before: {}, after: { b: '01' }, ...history }), /never had/)
})

test('the soak catches a request past a cap, and excuses only those that a restart may have cut off', () => {
  const bill = new Bill(2, 1)
  const wrongs = ['first', 'first', 'second', 'second'].map((process) => bill.take('s', process))
  assert.deepEqual(wrongs, [undefined, undefined, undefined, 'request 4 was made under a cap of 2'])
  assert.throws(() => bill.confirm(2), /only 2 was counted/)
})

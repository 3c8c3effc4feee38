import { apply, outlineOf } from '../e2e/edit-resend/versions.js'
import { closeBrowser, openPage } from '../rig/browser.ts'
import { compare, compareInPairs, inTurns, memory, report } from '../rig/measure.ts'
import { longSession, onEachHost, timeToRequest } from './hosts.js'

await onEachHost({ plugins: ['edit-resend'], probe: true }, async (dsh) => {
  let session = await longSession(dsh, 200)
  const forked = await longSession(dsh, 200)
  const events = await forked.events()
  const atSeq = events.filter(({ type }) => type === 'turn/end').at(-2).seq
  console.log(`200 turns, ${events.length} events`)

  const { edit, fork } = await inTurns(9, {
    async fork() {
      let copy
      const time = await timeToRequest(dsh, async () => {
        copy = dsh.session((await forked.call('fork', { atSeq })).sessionId)
        await copy.prompt('Another')
      })
      return copy.idle().then(() => time)
    },
    async edit(round) {
      const messageId = (await outlineOf(session)).turns.at(-1).promptId
      const time = await timeToRequest(dsh, async () => {
        session = await apply(session, { action: 'edit', messageId, text: `Edit ${round}` })
      })
      return session.idle().then(() => time)
    },
  })
  compare("edit over the host's fork and prompt", edit, fork, 1.25)
  const state = await (await dsh.fetch(`/api/edit-resend/state?sessionId=${session.id}`)).text()
  report("the pager's data", Buffer.byteLength(state) / 1000, { atMost: 20, unit: ' KB' })

  const long = await apply(await longSession(dsh, 2000, 1), { action: 'reroll' })
  await long.idle()
  const short = await longSession(dsh, 1, 1)
  const cpuMs = () => dsh.evaluate(() => Object.values(process.cpuUsage()).reduce((sum, each) => sum + each) / 1000)
  /** The host's CPU time for 20 turns of the other session, with a page that shows `shown`. */
  const beside = (shown) => async () => {
    const page = await openPage(dsh, { session: shown })
    await page.getByRole('button', { name: 'Regenerate' }).waitFor()
    // Opening a long session leaves garbage, whose collection is no cost of the turns that follow.
    await page.waitForTimeout(1500)
    await dsh.evaluate(memory)
    const working = await dsh.newSession()
    const before = await cpuMs()
    for (let turn = 0; turn < 20; turn++) await working.ask('Next')
    const used = (await cpuMs()) - before
    return page.close().then(() => used)
  }
  const what = "another session's turns beside an edited one of 2,000 turns, over beside a short one"
  await compareInPairs(what, 11, { ours: beside(long), theirs: beside(short) }, 1.1)
  await closeBrowser()
})

import { setTimeout as sleep } from 'node:timers/promises'
import { writeGeneratedSessions } from '../e2e/session-log/dsh-log.js'
import { openPanel, post, rowsOf } from '../e2e/steer/steer.js'
import { startTask } from '../e2e/task.js'
import { closeBrowser, openPage } from '../rig/browser.ts'
import { Dsh } from '../rig/dsh.ts'
import { compare, inTurns, median, report, timed } from '../rig/measure.ts'
import { onEachHost } from './hosts.js'

/** Resolves, by the page's clock, when the panel holds `text`. */
function whenShown(text) {
  const panel = document.querySelector('.bridle-steer-panel')
  window.shown = new Promise((resolve) => {
    const observer = new MutationObserver(() => panel.textContent.includes(text) && resolve(Date.now()))
    observer.observe(panel, { childList: true, subtree: true, characterData: true })
  })
}

async function timeFlush(ctx, id) {
  const start = performance.now()
  await ctx.get('sessions').flush(ctx.get('agents').get(id).session)
  return performance.now() - start
}

await onEachHost({ plugins: ['steer'], probe: true }, async (dsh) => {
  const [ours, theirs] = [await startTask(dsh), await startTask(dsh)]
  const flushes = []
  // Each call finds the host at rest, since one that directly follows another is quicker.
  async function fromRest(session, call) {
    await sleep(1)
    const time = await timed(call)
    const flush = await dsh.evaluate(timeFlush, session.id)
    if (session === theirs) flushes.push(flush)
    return time
  }
  const { steer, prompt } = await inTurns(101, {
    steer: () => fromRest(ours, () => post(ours, 'message', { text: 'Use tabs' })),
    prompt: () => fromRest(theirs, () => theirs.prompt('Use tabs', 'steer')),
  })
  // A steer answers once its message is on disk, which the host's own call does not wait for.
  compare("steer over the host's prompt and a flush", steer, prompt + median(flushes), 1)

  const watched = await startTask(dsh)
  const page = await openPage(dsh)
  await (await openPanel(page)).box.waitFor()
  const { shown } = await inTurns(21, {
    async shown(round) {
      await page.evaluate(whenShown, `Note ${round}.`)
      const start = Date.now()
      await post(watched, 'message', { text: `Note ${round}.` })
      return (await page.evaluate(() => window.shown)) - start
    },
  })
  report('a change shows in the panel after', shown, { atMost: 250, unit: ' ms' })
  await closeBrowser()

  const [few, many] = [new Dsh(dsh.host, dsh.options), new Dsh(dsh.host, dsh.options)]
  for (const [other, count] of [
    [few, 10],
    [many, 1000],
  ]) {
    writeGeneratedSessions(other, dsh.format, count)
    await other.start()
    report(`the first refresh with ${count} stored sessions`, await timed(() => rowsOf(other)), { unit: ' ms' })
  }
  const refresh = await inTurns(101, { few: () => timed(() => rowsOf(few)), many: () => timed(() => rowsOf(many)) })
  compare('a later refresh with 1,000 over one with 10', refresh.many, refresh.few)
  await Promise.all([few.close(), many.close()])
})

import { writeGeneratedSessions } from '../e2e/session-log/dsh-log.js'
import { openPanel, post, rowsOf } from '../e2e/steer/steer.js'
import { startTask } from '../e2e/task.js'
import { closeBrowser, openPage } from '../rig/browser.ts'
import { Dsh } from '../rig/dsh.ts'
import { compare, inTurns, report, timed } from '../rig/measure.ts'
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
  const { steer, prompt, flush } = await inTurns(101, {
    steer: () => timed(() => post(ours, 'message', { text: 'Use tabs' })),
    prompt: () => timed(() => theirs.prompt('Use tabs', 'steer')),
    flush: () => dsh.evaluate(timeFlush, theirs.id),
  })
  compare("steer over the host's prompt", steer, prompt, 1.2)
  // A steer answers once its message is on disk, which the host's own call does not wait for.
  compare('  over its prompt and a flush', steer, prompt + flush)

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
    writeGeneratedSessions(other, dsh.isOld ? 0 : 4, count)
    await other.start()
    report(`the first refresh with ${count} stored sessions`, await timed(() => rowsOf(other)), { unit: ' ms' })
  }
  const refresh = await inTurns(101, { few: () => timed(() => rowsOf(few)), many: () => timed(() => rowsOf(many)) })
  compare('a later refresh with 1,000 over one with 10', refresh.many, refresh.few)
  await Promise.all([few.close(), many.close()])
})

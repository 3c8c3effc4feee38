import assert from 'node:assert/strict'
import { test } from 'node:test'
import { onEachHost, openPage } from '../../rig/index.ts'
import { finishes, startTask, succeed, TASK, TOOL_STEPS } from '../task.js'
import { mainJob } from './main-job.js'
import { pausedTask, reaches } from './pause.js'

const button = (page) => page.locator('.bridle-pause-button')
const inState = (page, state) => page.locator(`.bridle-pause-button[data-state="${state}"]`).waitFor()
const iconOf = (page) => button(page).locator('svg:visible').getAttribute('data-icon')

onEachHost('pause in the page', { plugins: ['pause'] }, (dsh) => {
  test('the button pauses a task, which goes on after a restart', () => mainJob(dsh))

  test('the button sits left of Send, shows each state in every tab, and lists what waits', async () => {
    const session = await startTask(dsh)
    const [page, other] = [await openPage(dsh, { session }), await openPage(dsh, { session })]
    await inState(page, 'off')
    const neighbour = await button(page).evaluate((self) => {
      const left = (element) => element.getBoundingClientRect().left
      const buttons = [...self.closest('[data-composer-card]').querySelectorAll('button')]
      return buttons.filter((each) => left(each) > left(self)).map((each) => each.ariaLabel)
    })
    assert.match(neighbour.join('|'), /^(Send|Stop)[^|]*$/)
    assert.equal(await iconOf(page), 'pause')

    await button(page).click()
    await Promise.all([inState(page, 'draining'), inState(other, 'draining')])
    assert.deepEqual([await iconOf(page), await iconOf(other)], ['cross', 'spinner'])
    await other.getByText('is finishing its step').waitFor()
    await other.snap('pause-draining')
    await button(other).focus()
    assert.equal(await iconOf(other), 'cross')
    await other.keyboard.press('Enter')
    await Promise.all([inState(page, 'off'), inState(other, 'off')])

    await button(page).click()
    await inState(page, 'draining')
    session.finishStep()
    await Promise.all([inState(page, 'paused'), inState(other, 'paused')])
    assert.equal(await iconOf(other), 'resume')
    const strip = page.getByRole('region', { name: 'Pause' })
    await strip.getByText('It is safe to close DSH.').waitFor()

    for (const text of ['<b>Keep</b> this', 'Drop this']) {
      await page.send(text)
      await strip.getByText(text).waitFor()
    }
    await page.snap('pause-paused')
    await strip.getByRole('button', { name: 'Remove waiting message: Drop this' }).click()
    await other.getByRole('list', { name: '1 message waits' }).waitFor()
    await page.snap('pause-removed')
    assert.equal(session.requests.length, 1)

    await button(page).click()
    await finishes(session, TOOL_STEPS + 2)
    assert.deepEqual(session.requests.at(-1).said, [TASK, '<b>Keep</b> this'])
    await strip.waitFor({ state: 'detached' })
    await page.snap('pause-resumed')
    assert.deepEqual([...page.errors, ...other.errors], [])
  })

  test('the slash menu has the commands, in the language of the page', async () => {
    const session = await pausedTask(dsh)
    await session.prompt('完成之后请总结一下')
    const viewport = { width: 480, height: 760 }
    const page = await openPage(dsh, { session, locale: 'zh-CN', colorScheme: 'dark', viewport })
    await page.getByText('现在可以安全关闭 DSH。').waitFor()
    await page.snap('pause-chinese')
    await page.write('/pause')
    for (const text of ['在当前步骤结束后暂停', '取消尚未生效的暂停']) await page.getByText(text).waitFor()
    await page.write('/resume')
    await page.getByText('继续当前会话').click()
    await finishes(session, TOOL_STEPS + 2)
    await succeed(session, '/pause')
    await reaches(session, 'armed')
    await page.getByRole('region', { name: '暂停' }).getByText('已预约暂停').waitFor()
    await page.snap('pause-armed')
  })
})

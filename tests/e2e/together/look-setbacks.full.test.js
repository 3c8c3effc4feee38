// Pictures each question, refusal and failure of all five in every theme, language and width.

import assert from 'node:assert/strict'
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { onEachHost, openPage } from '../../rig/index.ts'
import { conversation, edit } from '../edit-resend/versions.js'
import { post, send } from '../steer/steer.js'
import { finishes, playQuestion, playTask, succeed, TASK, TOOL_STEPS } from '../task.js'
import { beginWindow, CONFIG, endWindow, isHeld, reconfigure } from '../work-window/window.js'
import { allFive } from './everything.js'
import { inspector } from './inspect-page.js'

const STEER = '.bridle-steer-panel'
const WINDOW = '.bridle-window-panel'
const NOTICES = '.bridle-edit-notices'
const UNSENT_EDIT = new URL('../stored/v1/home/storages/dsh-bridle-edit-resend/unsent/move-2.json', import.meta.url)
const WORDS = {
  'en-US': ['Explain the parser', 'Explain the lexer', 'Then write the changelog'],
  'zh-CN': ['解释一下解析器', '解释一下词法分析器', '完成后写更新日志'],
}

onEachHost('the look of setbacks', allFive(), (dsh) => {
  for (const [locale, [first, second, later]] of Object.entries(WORDS)) {
    /** `walk` gets a page that shows a conversation of two versions. */
    function looks(title, walk) {
      test(`${title}, in ${locale}`, async () => {
        const session = await edit(await conversation(dsh, [first]), first, second)
        await finishes(session, 1)
        const page = await openPage(dsh, { session, locale })
        const { look, faults } = inspector(page, locale)
        const press = (selector) => page.locator(selector).first().press('Enter')
        const cutOff = (route) => page.route(`**/api/${route}`, (call) => call.abort(), { times: 1 })
        await walk({ session, page, look, press, cutOff })
        assert.deepEqual([...faults], [])
      })
    }

    looks('pause and edit', async ({ session, page, look, press, cutOff }) => {
      await cutOff('pause/command')
      await press('.bridle-pause-button')
      await look('pause-failed', '.bridle-pause-strip .bridle-failure')
      await press('.bridle-pause-strip [role="alert"] button')

      await press('[data-chat-flow-kind="user"] .bridle-edit-controls button')
      await page.locator('.bridle-edit-editor textarea:not([readonly])').fill('')
      await press('.bridle-edit-editor .bridle-primary')
      await look('edit-refused', '.bridle-edit-editor .bridle-failure')
      await page.locator('.bridle-edit-editor textarea').press('Escape')

      const slow = playTask(session, 2)
      await session.prompt(TASK)
      await session.request(2)
      await succeed(session, '/pause-all')
      slow.open()
      await look('pause-all', '.bridle-pause-button[data-state="paused"]')
      await press('.bridle-edit-pager button')
      await look('edit-would-end', `${NOTICES} ul`, NOTICES)
      await press(`${NOTICES} button`)

      const store = join(dsh.home.path, 'storages', 'dsh-bridle-edit-resend')
      const unsent = JSON.parse(readFileSync(UNSENT_EDIT))
      unsent.destination.operation.text = later
      mkdirSync(join(store, 'unsent'), { recursive: true })
      writeFileSync(join(store, 'unsent', 'move-2.json'), JSON.stringify({ ...unsent, from: session.id }))
      writeFileSync(join(store, 'versions.jsonl.1.damaged'), '{')
      await succeed(session, '/resume-all')
      await look('edit-after-crash', `${NOTICES} textarea`, NOTICES)
      rmSync(join(store, 'versions.jsonl.1.damaged'))
      await finishes(session, TOOL_STEPS + 2)
    })

    looks('steer', async ({ session, page, look, press }) => {
      playQuestion(session)
      await session.prompt(first)
      await page.locator('.bridle-steer-dot[data-signal="waiting"]').waitFor()
      const { id } = await send(session, later, 'queue')
      await press('.bridle-steer-launcher')
      await press('.bridle-steer-actions button')
      await look('steer-editing', '.bridle-steer-receipts textarea', STEER)

      const refuseNextStep = (ctx) => {
        const stop = ctx.on('agent/pre-step', async () => {
          stop()
          return { kind: 'reject' }
        })
      }
      await session.cancel()
      await session.idle()
      await dsh.evaluate(refuseNextStep)
      await post(session, 'resend', { id })
      await page.locator('.bridle-steer-receipts [data-state="failed"]').waitFor()
      await press('.bridle-steer-actions button')
      await look('steer-not-delivered', '.bridle-steer-receipts .bridle-failure', STEER)
    })

    looks('the window', async ({ session, page, look, press, cutOff }) => {
      await reconfigure(dsh, { confirmDuringPause: true, timeZone: 'Etc/UTC' }, (it) => it.timeZone === 'Etc/UTC')
      await beginWindow(dsh)
      await page.locator('.bridle-window-chip').waitFor()
      await page.reload()
      await page.locator('.bridle-window-chip[data-state="paused"]').waitFor()
      await session.prompt(later)
      await isHeld(session, 1)
      const wait =
        '[role="radio"]:text-matches("Wait until|等到"), [role="radio"]:has(:text-matches("Wait until|等到"))'
      await look('window-asks', wait)
      await page.locator(wait).click()
      await page.getByRole('button', { name: /^(Submit|提交)$/ }).click()

      await cutOff('work-window/run-now')
      await press('.bridle-window-strip button')
      await look('window-failed', '.bridle-window-strip .bridle-failure')
      await endWindow(dsh)
      await finishes(session, 2)

      const config = { 'work-window': { ...CONFIG, timeZone: 'Mars/Olympus' } }
      await dsh.reconfigure({ config }, () => page.locator('.bridle-off-notice').count())
      await look('mistake', '.bridle-off-notice', '.bridle-off-notice')
      await press('.bridle-window-chip')
      await look('window-mistake', '.bridle-window-panel .bridle-failure', WINDOW)
      await page.keyboard.press('Escape')
      await reconfigure(dsh, {}, ({ mistake }) => mistake === null)
    })
  }
})

// Pictures failed requests, a crash, Pause all, and the sessions that then need a person.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { ALL_PLUGINS, onEachHost, openPage } from '../../rig/index.ts'
import { AWAY_FOR_AN_HOUR, cutOffTask, FAILURES, heldTask, withOutages } from '../pause/outage.js'
import { pausedTask } from '../pause/pause.js'
import { askingSession, needs, openPanel, titled } from '../steer/steer.js'
import { startTask } from '../task.js'
import { inspector } from './inspect-page.js'

const STRIP = '.bridle-pause-strip'
const PANEL = '.bridle-steer-panel'
const TITLES = {
  'en-US': [
    'Port the parser',
    'Update the docs',
    'Fix the build',
    'Pick a colour',
    'Rename the module',
    'Run the tests',
    'Upgrade the database',
  ],
  'zh-CN': ['移植解析器', '更新文档', '修复构建', '选择颜色', '重命名模块', '运行测试', '升级数据库'],
}

for (const [locale, [limited, broke, brokeToo, asking, paused, running, cutOff]] of Object.entries(TITLES)) {
  onEachHost(`the look of outages in ${locale}`, withOutages(ALL_PLUGINS), (dsh) => {
    /** Opens a page on the session, lets `walk` look at it, and fails on any fault. */
    async function inspect(session, walk) {
      const page = await openPage(dsh, { session, locale })
      const { look, faults } = inspector(page, locale)
      await walk(look, page)
      await page.close()
      assert.deepEqual([...faults], [])
    }

    test('a task that a crash cut off', async () => {
      const unopened = await titled(await cutOffTask(dsh, 2), cutOff)
      await inspect(await cutOffTask(dsh, 2), async (look, page) => {
        await page.locator('.bridle-edit-header').waitFor()
        await dsh.restart('SIGKILL')
        await look('interrupted', '.bridle-pause-setback')
        await needs(unopened, 'interrupted')
        await openPanel(page)
        // Not by its title, which the host's list may lack after a crash.
        await look('steer-cut-off', ':nth-match(.bridle-steer-row[data-needs="interrupted"], 2)', PANEL)
      })
    })

    test('a rate limit, and an empty balance', async () => {
      const waiting = await titled(await heldTask(dsh, AWAY_FOR_AN_HOUR), limited)
      await inspect(waiting, (look) => look('outage-retry', `${STRIP} [role="timer"]`))
      await titled(await heldTask(dsh, FAILURES.balance), brokeToo)
      const session = await titled(await heldTask(dsh, FAILURES.balance), broke)
      await inspect(session, (look) => look('outage-balance', '.bridle-pause-setback > button:nth-of-type(3)'))
    })

    test('why DSH may not be closed, Pause all, and who needs a person', async () => {
      await needs(await askingSession(dsh, asking), 'answer')
      await titled(await startTask(dsh), running)
      await inspect(await titled(await pausedTask(dsh), paused), async (look, page) => {
        await look('closing', `${STRIP} .bridle-closing button`)
        await page.locator('.bridle-pause-summary > button').dblclick()
        await look('closing-all-paused', `${STRIP}:has-text("/resume-all")`)
        await page.send('/pause-status')
        await look('closing-answer', `.bridle-answer:has-text("${running}")`, '.bridle-answer')
        await page.keyboard.press('Escape')
        await openPanel(page)
        await look('steer-needs', '.bridle-steer-row[data-needs="answer"]', PANEL)
      })
    })
  })
}

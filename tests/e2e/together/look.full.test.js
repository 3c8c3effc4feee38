// Takes all five through their states by keyboard, and pictures each in every theme, language and width.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { onEachHost, openPage } from '../../rig/index.ts'
import { conversation, edit } from '../edit-resend/versions.js'
import { post, send } from '../steer/steer.js'
import { finishes, playTask, TASK } from '../task.js'
import { beginWindow, endWindow, isHeld } from '../work-window/window.js'
import { allFive } from './everything.js'
import { inspector } from './inspect-page.js'

const WORDS = {
  'en-US': ['Explain the parser', 'Explain the lexer', 'Keep the public API', 'Use tabs', 'Then write the changelog'],
  'zh-CN': ['解释一下解析器', '解释一下词法分析器', '保持公开接口不变', '请用制表符', '完成后写更新日志'],
}

onEachHost('the look of all five', allFive(), (dsh) => {
  for (const [locale, [first, second, steered, withdrawn, queued]] of Object.entries(WORDS)) {
    test(`nothing is clipped, covered or inaccessible, in ${locale}`, async () => {
      const session = await edit(await conversation(dsh, [first]), first, second)
      await finishes(session, 1)
      const page = await openPage(dsh, { session, locale })
      const press = (selector) => page.locator(selector).first().press('Enter')
      const pauseIs = (state) => page.locator(`.bridle-pause-button[data-state="${state}"]`).waitFor()
      const { look, faults } = inspector(page, locale)

      await look('idle', '.bridle-edit-pager')
      await press('.bridle-pause-button')
      await pauseIs('armed')
      await look('armed', '.bridle-pause-strip')
      await press('.bridle-pause-button')
      await pauseIs('off')

      const slow = playTask(session, 2)
      await session.prompt(TASK)
      await session.request(2)
      await send(session, steered)
      await post(session, 'withdraw', { id: (await send(session, withdrawn)).id })
      await press('.bridle-steer-launcher')
      await look('steer', '.bridle-steer-composer', '.bridle-steer-panel')
      await page.keyboard.press('Escape')

      await press('.bridle-pause-button')
      await pauseIs('draining')
      await look('draining', '.bridle-pause-strip')
      slow.open()
      await pauseIs('paused')
      await look('paused', '.bridle-pause-strip')

      await beginWindow(dsh)
      await send(session, queued, 'queue')
      await isHeld(session, 2)
      await look('held', '.bridle-window-count')
      await press('.bridle-window-chip')
      await look('window', '.bridle-window-panel', '.bridle-window-panel')
      await page.keyboard.press('Escape')

      await page.locator('[data-chat-flow-kind="user"] .bridle-edit-controls button').first().press('Enter')
      await look('editor', '.bridle-edit-editor')
      await page.keyboard.press('Escape')
      await page.getByRole('tab', { name: /Edit & resend|编辑并重发/ }).press('Enter')
      await look('tab', '.bridle-edit-tab')

      await endWindow(dsh)
      assert.deepEqual([...faults], [])
      assert.deepEqual(page.errors, [])
    })
  }
})

// Pictures what a new user meets first: an empty session, the slash menu, and each plugin's settings.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { ALL_PLUGINS, isMid, onEachHost, openPage } from '../../rig/index.ts'
import { openBox, SNIPPETS, writeSnippets } from '../snippets/page.js'
import { allFive } from './everything.js'
import { inspector } from './inspect-page.js'

const TITLES = {
  'en-US': ['Pause', 'Edit (&|and) resend', 'Steer', 'Work window', 'Snippets'],
  'zh-CN': ['暂停', '编辑并重发', '引导', '工作时段', '片段'],
}
const BACK = /^(Back to|返回)/
const DESCRIPTIONS = { 'en-US': 'Pause after the current step', 'zh-CN': '在当前步骤结束后暂停' }

onEachHost('the look of menus and settings', allFive(), (dsh) => {
  for (const [locale, titles] of Object.entries(TITLES)) {
    test(`an empty session and its slash menu, in ${locale}`, async () => {
      writeSnippets(dsh, SNIPPETS)
      const { page, row } = await openBox(dsh, { locale })
      const { look, faults } = inspector(page, locale)
      await row('review').waitFor()
      await look('menu', `[role="option"]:has-text("${DESCRIPTIONS[locale]}")`, '[role="listbox"]')
      await row('review').scrollIntoViewIfNeeded()
      await page.snap(`menu-end-${locale}`)
      await page.write('')
      await look('empty', '.bridle-window-chip')
      assert.deepEqual([[...faults], page.errors], [[], []])
    })

    test(`each plugin's settings and health, in ${locale}`, async () => {
      const page = await openPage(dsh, { locale })
      const { look, faults } = inspector(page, locale, { narrow: 720, wide: 1280 })
      const hasPluginPages = !dsh.isOld && !isMid(dsh.host)
      const open = (name) => page.getByRole('button', { name }).first().click()
      await open(hasPluginPages ? /^(Plugins|插件)$/ : /^(Settings|设置)$/)
      for (const [at, name] of ALL_PLUGINS.entries()) {
        await page
          .getByText(new RegExp(`^${hasPluginPages ? 'Bridle(: |：)' : ''}${titles[at]}$`))
          .last()
          .click()
        const form = `.bridle-settings[data-plugin="${name}"]`
        await page.locator(`${form} .bridle-field`).first().waitFor()
        await page.locator(`${form} summary`).last().click()
        await look(`settings-${name}`, form, form)
        if (hasPluginPages) await open(BACK)
      }
      assert.deepEqual([[...faults], page.errors], [[], []])
    })
  }
})

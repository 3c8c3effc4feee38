// Pictures costs, budget holds and the form for prices in every theme, language and width.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { hosts, isMid, isOld, onEachHost, openPage } from '../../rig/index.ts'
import { finishes } from '../task.js'
import { inspector } from '../together/inspect-page.js'
import { isCapped, ONE_YUAN, PRICES, playSteps } from './money.js'
import { withWindow } from './window.js'

const PROMPTS = { 'en-US': 'Port the parser to the new grammar', 'zh-CN': '把解析器移植到新的语法' }
const STRIP = '.bridle-window-strip'
const PANEL = '.bridle-window-panel'
const FORM = '.bridle-settings-dialog'

const options = {
  ...withWindow(['work-window', 'pause'], { prices: PRICES }),
  patch: [{ id: 'llm-deepseek', config: { models: [...Object.keys(PRICES), 'my-model'].map((id) => ({ id })) } }],
  // The form saves a price, which older hosts cannot do.
  hosts: hosts.filter((host) => !isOld(host) && !isMid(host)),
}

for (const [locale, prompt] of Object.entries(PROMPTS)) {
  onEachHost(`how costs look in ${locale}`, options, (dsh) => {
    test('a cap that is set in an empty session holds the task, and either tab can raise it', async () => {
      playSteps(dsh, prompt, 3)
      const session = await dsh.newSession()
      const page = await openPage(dsh, { session, locale })
      const { look, faults } = inspector(page, locale)
      await page.send('/budget 2')
      await look('budget-answer', '.bridle-answer:has-text("¥2")', '.bridle-answer')
      await page.send(prompt)
      await isCapped(session)
      const other = await openPage(dsh, { session, locale })
      await look('capped', `${STRIP} input`)
      await page.locator(`${STRIP} form button`).first().click()
      await look('capped-stop', `${STRIP} [role="alert"]`)
      await page.locator(`${STRIP} .bridle-primary`).click()
      await page.locator(`${STRIP} input`).fill('lots')
      await page.keyboard.press('Enter')
      await look('capped-refused', `${STRIP} .bridle-failure`)
      await page.locator('.bridle-window-chip').click()
      await look('costs', '.bridle-window-chart', PANEL)
      await page.keyboard.press('Escape')

      await other.locator(`${STRIP} input`).fill('9')
      await other.locator(`${STRIP} .bridle-primary`).dblclick()
      await finishes(session, 4)
      await page.locator(STRIP).waitFor({ state: 'detached' })
      await page.locator('.bridle-window-cost', { hasText: '¥4' }).waitFor()
      await page.send('/work-window ')
      await look('window-answer', '.bridle-answer', '.bridle-answer')
      assert.deepEqual([[...faults], other.errors], [[], []])
    })

    test('a model with no price is held under a cap, until the form gives it one', async () => {
      const session = await dsh.newSession()
      session.script(() => ({ text: 'Done', usage: ONE_YUAN }))
      await session.call('selectModel', { provider: 'deepseek-official', model: 'my-model' })
      await session.command('/budget 5')
      await session.prompt(prompt)
      await isCapped(session)
      const page = await openPage(dsh, { session, locale })
      const { look, faults } = inspector(page, locale)
      await look('unpriced', `${STRIP} form`)

      await page.locator(`${STRIP} [aria-haspopup="dialog"]`).click()
      await page.locator(`${FORM} details:has([data-key="prices"]) > summary`).click()
      const field = page.locator(`${FORM} [data-key="prices"]`)
      await field.locator('.bridle-button').dblclick()
      assert.equal(await field.locator('.bridle-window-price').count(), Object.keys(PRICES).length + 1)
      const boxes = field.locator('.bridle-window-price').last().locator('input')
      await boxes.first().fill('my-model')
      await look('prices-incomplete', `${FORM} [data-key="prices"] .bridle-failure`, FORM)
      for (const at of [1, 2, 3]) await boxes.nth(at).fill('2')
      await look('prices', `${FORM}:has(.bridle-primary:enabled) [data-key="prices"]`, FORM)
      await page.locator(`${FORM} .bridle-primary`).click()
      await finishes(session, 1)
      assert.deepEqual([[...faults], page.errors], [[], []])
    })

    test('a day’s budget holds a task', async () => {
      dsh.configure({ config: { 'work-window': { ...options.config['work-window'], dayBudget: 1 } } })
      await dsh.restart()
      const session = await dsh.newSession()
      playSteps(dsh, prompt, 3)
      await session.prompt(prompt)
      assert.equal((await isCapped(session)).budget.kind, 'day')
      const page = await openPage(dsh, { session, locale })
      const { look, faults } = inspector(page, locale)
      await look('capped-day', `${STRIP} form`)
      assert.deepEqual([[...faults], page.errors], [[], []])
    })
  })
}

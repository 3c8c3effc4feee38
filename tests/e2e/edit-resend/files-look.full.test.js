// Pictures each list, question and report about files in every theme, language and width.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { onEachHost, openPage } from '../../rig/index.ts'
import { inspector } from '../together/inspect-page.js'
import { playWork, putFiles, setFiles, working } from './files.js'

const PROMPTS = { 'en-US': 'Build the component', 'zh-CN': '构建这个组件' }
const DEEP = 'src/a/rather/long/path/to/some/deeply/nested/component'
const STRIP = '.bridle-edit-strip'
const NOTICES = '.bridle-edit-notices'

onEachHost(
  'how files look',
  { plugins: ['edit-resend'], config: { 'edit-resend': { checkpointsFileMb: 1 } } },
  (dsh) => {
    for (const [locale, prompt] of Object.entries(PROMPTS)) {
      test(`each is readable and in reach, and a second tab keeps up, in ${locale}`, async () => {
        setFiles(dsh, { 'a.txt': 'one\ntwo\n', 'mine.txt': 'old', 'gone.txt': 'old\n' })
        const steps = [
          `mkdir -p ${DEEP}; echo new | tee -a a.txt mine.txt ${DEEP}/index.ts`,
          'rm gone.txt; seq 300000 > big.log',
        ]
        playWork(dsh, { [prompt]: steps })
        const session = await working(dsh, [prompt])
        putFiles(dsh, { 'mine.txt': 'by hand' })
        const [page, other] = [await openPage(dsh, { session, locale }), await openPage(dsh, { session, locale })]
        const { look, faults } = inspector(page, locale)
        const press = (selector) => page.locator(selector).first().press('Enter')

        await press('.bridle-edit-header button')
        await look('files-question', `${NOTICES} .bridle-edit-conflict`, NOTICES)
        await press(`${NOTICES} .bridle-edit-buttons button`)

        await press('[data-chat-flow-kind="user"] .bridle-edit-controls button')
        await page.getByRole('button', { name: 'a.txt', exact: true }).click()
        await look('files-editor', '.bridle-edit-diff', '.bridle-edit-editor')
        await page.locator('.bridle-edit-editor textarea').fill('Hello')
        await page.locator('.bridle-edit-editor .bridle-primary').dblclick()
        await other.locator(`${STRIP} summary`).waitFor()
        await press(`${STRIP} summary`)
        await look('files-report', `${STRIP} code`, STRIP)
        await press(`${STRIP} .bridle-button`)
        await look('files-undo', `${STRIP} input`, STRIP)

        await press('.bridle-edit-pager button')
        await other.locator(`${STRIP} [role="status"]`).waitFor()
        await look('files-elsewhere', `${STRIP} [role="status"]`, STRIP)
        await page.write('Go on')
        await page.keyboard.press('Enter')
        await look('files-before-sending', `${STRIP} input`, STRIP)
        await page.locator(`${STRIP} .bridle-edit-buttons button`).first().click()
        await press(`${STRIP} .bridle-button`)
        await page.locator(`${STRIP} .bridle-primary:enabled`).dblclick()
        await other.locator(`${STRIP} [role="status"]`).waitFor({ state: 'detached' })
        await page.locator(`${STRIP} .bridle-icon-button`).click()

        await page.getByRole('tab', { name: /Edit & resend|编辑并重发/ }).press('Enter')
        await press('.bridle-edit-tab summary')
        await look('files-tab', '.bridle-edit-tab .bridle-edit-file')
        await press('.bridle-edit-tab > section + section summary')
        await press('.bridle-edit-steps fieldset button')
        await look('files-rewind', '.bridle-edit-steps .bridle-edit-editor input', '.bridle-edit-editor')
        assert.deepEqual([[...faults], page.errors, other.errors], [[], [], []])
      })
    }
  },
)

import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { newContext, typingIn } from '../../rig/browser.ts'
import { closeBrowser, realHosts, setup, until } from '../../rig/index.ts'

test('the demo starts inside a window, plays its task, and leaves nothing behind', async (t) => {
  const env = { ...process.env, BRIDLE_RIG: JSON.stringify({ ...setup, hosts: [realHosts.at(-1) ?? setup.hosts[0]] }) }
  const options = JSON.stringify({ realKey: false, window: 30 })
  const args = [`--import=${import.meta.resolve('../../rig/shutdown.ts')}`, 'xtask/js/demo.ts', options]
  const demo = spawn(process.execPath, args, { env, stdio: ['pipe', 'pipe', 'pipe', 'ipc'] })
  // No process can send Ctrl-C to another on Windows.
  const interrupt = () => (process.platform === 'win32' ? demo.send('SIGTERM', () => {}) : demo.kill('SIGINT'))
  t.after(interrupt)
  let output = ''
  demo.stdout.on('data', (text) => {
    output += text
  })
  const [, home, url] = await until('its URL', () => output.match(/ in (.*)\n\nOpen (\S+)/))

  const page = await (await newContext()).newPage()
  t.after(closeBrowser)
  await page.goto(url)
  await page.locator('.bridle-window-chip[data-state="paused"]').waitFor()
  await typingIn(page).send('Tidy my project')
  await page.getByRole('radio', { name: 'Run now' }).click()
  await page.getByRole('button', { name: 'Submit' }).click()
  await page.getByText('You said “Tidy my project”').waitFor()
  await until('the file to change', () => readFileSync(join(home, 'project', 'greet.js'), 'utf8').includes('Tidy'))

  interrupt()
  assert.deepEqual(await once(demo, 'exit'), [0, null])
  assert.equal(existsSync(home), false)
  await assert.rejects(fetch(url))
})

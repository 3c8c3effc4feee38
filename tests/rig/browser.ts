// Opens a host's page in Chromium.

import { join } from 'node:path'
import {
  type Browser,
  type BrowserContext,
  type BrowserContextOptions,
  chromium,
  type Locator,
  type Page,
} from 'playwright-core'
import type { Dsh } from './dsh.ts'
import type { Session } from './session.ts'
import { setup } from './setup.ts'
import { PATIENCE_MS } from './wait.ts'

export interface PageOptions extends BrowserContextOptions {
  /** The session to show. It needs a message, since the sidebar hides empty ones. */
  session?: Session
}

export interface DshPage extends Page {
  /** Console errors and uncaught exceptions so far. */
  errors: string[]
  /** The host's own message box. */
  composer: Locator
  /** Saves a picture under `target/rig/screenshots`, and gives its path. */
  snap(name: string): Promise<string>
}

export const COMPOSER = '[data-composer-card] :is(textarea, [contenteditable="true"])'

let launched: Promise<Browser> | undefined

/** A browser profile of its own, which can reach loopback alone. */
export async function newContext(options: BrowserContextOptions = {}): Promise<BrowserContext> {
  launched ??= chromium.launch({
    executablePath: setup.chromium ?? undefined,
    args: ['--disable-gpu', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  })
  const context = await (await launched).newContext({
    locale: 'en-US',
    viewport: { width: 1280, height: 800 },
    ...options,
  })
  context.setDefaultTimeout(PATIENCE_MS)
  return context
}

/** Takes Playwright's options too, such as `locale: 'zh-CN'`, `colorScheme: 'dark'` and `viewport`. */
export async function openPage(dsh: Dsh, { session, ...options }: PageOptions = {}): Promise<DshPage> {
  const context = await newContext(options)
  await dsh.workspaceId()
  if (session) await context.addInitScript(preselect, session.id)

  const page = await context.newPage()
  const errors: string[] = []
  page.on(
    'console',
    (message) => message.type() === 'error' && errors.push(`${message.text()} (${message.location().url})`),
  )
  page.on('pageerror', (error) => errors.push(String(error.stack)))
  await page.goto(dsh.loginUrl)
  const composer = page.locator(COMPOSER)
  await composer.waitFor({ state: 'attached' })

  async function snap(name: string): Promise<string> {
    const path = join(setup.scratch, 'screenshots', `${name}-${dsh.host.version}.png`)
    await page.screenshot({ path, animations: 'disabled' })
    return path
  }
  return Object.assign(page, { errors, composer, snap })
}

/** The page reopens the session that it showed last. After a reload, its own choice stands. */
function preselect(sessionId: string): void {
  if (localStorage.getItem('dsh.sessions.current') === null) {
    localStorage.setItem('dsh.sessions.current', JSON.stringify({ sessionId }))
  }
}

export async function closePages(): Promise<void> {
  for (const context of (await launched)?.contexts() ?? []) await context.close()
}

export async function closeBrowser(): Promise<void> {
  const browser = launched
  launched = undefined
  await (await browser)?.close()
}

// Opens a host's page in Chromium.

import { join } from 'node:path'
import { type Browser, type BrowserContext, type BrowserContextOptions, chromium, type Page } from 'playwright-core'
import type { Dsh } from './dsh.ts'
import type { Session } from './session.ts'
import { setup } from './setup.ts'
import { PATIENCE_MS, until } from './wait.ts'

export interface PageOptions extends BrowserContextOptions {
  /** The session to show. It needs a message, since the sidebar hides empty ones. */
  session?: Session
}

export interface DshPage extends Page {
  /** Console errors and uncaught exceptions so far. */
  errors: string[]
  /** Types in the host's own message box, in place of what it holds. */
  write(text: string): Promise<void>
  /** Writes a message or a command, presses Enter, and waits until the box has let go of it. */
  send(text: string): Promise<void>
  /** Saves a picture under `target/rig/screenshots`, and gives its path. */
  snap(name: string): Promise<string>
}

const COMPOSER = '[data-composer-card] :is(textarea, [contenteditable="true"])'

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
  await page.locator(COMPOSER).waitFor({ state: 'attached' })
  // With no session to show, the page makes an empty one. On 0.1 the message box comes before it does.
  await page.waitForFunction(hasChosenSession)

  async function snap(name: string): Promise<string> {
    const path = join(setup.scratch, 'screenshots', `${name}-${dsh.host.version}.png`)
    await page.screenshot({ path, animations: 'disabled' })
    return path
  }
  return Object.assign(page, { errors, snap, ...typingIn(page) })
}

export function typingIn(page: Page): Pick<DshPage, 'write' | 'send'> {
  const box = page.locator(COMPOSER)
  const holds = async (text: string) =>
    (await box.evaluate((it) => (it instanceof HTMLTextAreaElement ? it.value : it.textContent))) === text

  async function write(text: string): Promise<void> {
    // 0.2's editor learns of a selection a moment late, so on a busy page `fill` keeps the old text.
    await until(`the message box to hold ${text}`, async () => {
      await box.fill('')
      await box.pressSequentially(text)
      return holds(text)
    })
  }

  async function send(text: string): Promise<void> {
    await write(text)
    await box.press('Enter')
    await until(`${text} to be sent`, () => holds(''))
  }
  return { write, send }
}

/** Makes the page open this session, by storing it as the one shown last. A reload keeps what the page has stored since. */
function preselect(sessionId: string): void {
  if (localStorage.getItem('dsh.sessions.current') === null) {
    localStorage.setItem('dsh.sessions.current', JSON.stringify({ sessionId }))
  }
}

function hasChosenSession(): boolean {
  return Boolean(JSON.parse(localStorage.getItem('dsh.sessions.current') ?? '{}').sessionId)
}

export async function closePages(): Promise<void> {
  for (const context of (await launched)?.contexts() ?? []) await context.close()
}

export async function closeBrowser(): Promise<void> {
  const browser = launched
  launched = undefined
  await (await browser)?.close()
}

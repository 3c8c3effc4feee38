import assert from 'node:assert/strict'
import { test } from 'node:test'
import { SEAMS } from '../../../plugins/kit/seams.ts'
import { ALL_PLUGINS, isOld, onEachHost, openPage, realHosts, until } from '../../rig/index.ts'
import { notices, playWork, redo, working } from '../edit-resend/files.js'
import { conversation, spoken, watchSidebar } from '../edit-resend/versions.js'

/** The send button matters only while the files are another version's, so it has a test of its own. */
const PAGE_SEAMS = Object.keys(SEAMS).filter((seam) => SEAMS[seam].isInPage && seam !== 'send button')

/** Runs in the page before the host's scripts. It gives our browser halves a context with the seam broken. */
function breakInPage([seam, how]) {
  const fail = () => {
    throw new TypeError(`${seam} is broken for this test`)
  }
  const brokenBox = { inputActions: how === 'absent' ? undefined : { setDraft: fail } }
  const slotsOf = ({ slots }) => ({
    inject: (name, register) => slots.inject(name, register),
    register: (entry, draw) =>
      slots.register(entry, (props) => draw({ ...props, ...(seam === 'message box' && brokenBox) })),
  })
  const view = (ctx) => ({
    effect: (setUp) => ctx.effect(setUp),
    get: (name) => (seam !== 'page navigation' ? ctx.get(name) : how === 'absent' ? undefined : fail()),
    inject: seam === 'slash menu' ? (how === 'absent' ? () => {} : fail) : (...call) => ctx.inject(...call),
    on: seam === 'command results' ? (how === 'absent' ? undefined : fail) : (...call) => ctx.on(...call),
    slots: seam === 'slots' ? { inject: how === 'absent' ? () => {} : fail } : slotsOf(ctx),
    locale: seam === 'locale' ? (how === 'absent' ? {} : { getSnapshot: fail }) : ctx.locale,
  })
  const withView = (module) => ({
    ...module,
    factory(require) {
      const half = module.factory(require)
      return { ...half, apply: (ctx) => half.apply(view(ctx)) }
    },
  })
  let loader
  Object.defineProperty(window, '__ModuleLoader__', {
    configurable: true,
    set: (real) => {
      loader = real
    },
    get() {
      const load = (module) => loader.load(module.id.startsWith('dsh-bridle-') ? withView(module) : module)
      return loader && new Proxy(loader, { get: (_, key) => (key === 'load' ? load : loader[key]) })
    },
  })
  if (seam !== 'message rows') return
  // Markup can't throw, so it is broken in one way alone: the rows are marked as we don't know them.
  const { setAttribute } = Element.prototype
  Element.prototype.setAttribute = function (name, value) {
    setAttribute.call(this, name, name === 'data-chat-flow-key' ? `new-${value}` : value)
  }
}

const options = { plugins: ALL_PLUGINS, probe: true, hosts: realHosts.filter((host) => !isOld(host)) }

onEachHost('the page works on when a seam of it is broken', options, (dsh) => {
  for (const seam of PAGE_SEAMS) {
    for (const how of seam === 'message rows' ? ['absent'] : ['absent', 'threw']) {
      test(`${seam}: ${how}`, async () => {
        await dsh.restart()
        const sidebar = await watchSidebar(dsh)
        const session = await conversation(dsh, ['A'])
        const page = await openPage(dsh, { session })
        await page.addInitScript(breakInPage, [seam, how])
        await page.reload()
        await page.send('B')
        await page.getByText('Re: B').waitFor()
        if (['page navigation', 'message box'].includes(seam)) {
          await page.getByRole('button', { name: 'Regenerate' }).last().click()
          // The seam may be named as the edit begins, so that is no sign that the edit is over.
          await until('the old version to be hidden', async () => !(await sidebar()).includes(session.id))
        }

        await until(`the terminal to name ${seam}`, () => dsh.process.output.includes(`"${seam}"`))
        // With no slots there is nowhere in the page to say it.
        if (seam !== 'slots')
          await page
            .locator('.bridle-off-notice', { hasText: `"${seam}"` })
            .first()
            .waitFor()
        await until('one session to show', async () => (await sidebar()).length === 1)
        const [visible, ...others] = (await sidebar()).map((id) => dsh.session(id))
        await visible.idle()
        assert.deepEqual([spoken(await visible.ask('C')), others], [['A', 'Re: A', 'B', 'Re: B', 'C'], []])
      })
    }
  }

  test("send button: absent, so the prompt goes unasked and the model is told of another version's files", async () => {
    playWork(dsh, { Work: ['echo more >> a.txt'] })
    const { version } = await redo(await working(dsh, ['Work']))
    const page = await openPage(dsh, { session: version })
    await page.getByRole('button', { name: 'Previous version', exact: true }).click()
    await page.getByText('The workspace has another version’s files.').waitFor()
    await page.write('Go on')
    await page.getByRole('button', { name: 'Send message' }).evaluate((button) => button.removeAttribute('class'))
    await page.keyboard.press('Enter')

    await page.getByText('Re: Go on').waitFor()
    await page.locator('.bridle-off-notice', { hasText: '"send button"' }).waitFor()
    await until('the terminal to name it', () => dsh.process.output.includes('"send button"'))
    assert.equal(notices(dsh.model.requests.at(-1)).length, 1)
  })
})

// Finds what is wrong with how our parts of a page look, and whether a keyboard reaches them.

import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8')
const OURS = '[class*="bridle-"]'
const WIDTHS = { narrow: 480, wide: 1280 }

/** `look` waits for the selector `shown`, and pictures the page in each width and theme. `faults` has where each was seen. */
export function inspector(page, locale, widths = WIDTHS) {
  const faults = new Map()
  async function look(state, shown, within) {
    const subject = page.locator(shown).first()
    await subject.waitFor()
    for (const [size, width] of Object.entries(widths)) {
      for (const colorScheme of ['dark', 'light']) {
        const name = `look-${state}-${locale}-${size}-${colorScheme}`
        await page.setViewportSize({ width, height: 760 })
        await page.emulateMedia({ colorScheme })
        for (const fault of await faultsInPage(page, within)) faults.set(fault, name)
        await subject.evaluate((element) => element.scrollIntoView({ block: 'nearest' }))
        await page.snap(name)
      }
    }
  }
  return { look, faults }
}

/** Gives a line for each fault. An open panel covers the page, so then `within` names it. */
async function faultsInPage(page, within = 'body') {
  if (await page.evaluate(() => !window.axe)) await page.evaluate(AXE)
  // A change of width or theme takes the host a few frames, so only a fault that stays counts.
  for (let triesLeft = 5; ; triesLeft--) {
    const faults = [...(await page.evaluate(runAxe, OURS)), ...(await page.evaluate(findUnusable, [OURS, within]))]
    if (faults.length === 0 || triesLeft === 0) return faults
    await page.waitForTimeout(300)
  }
}

async function runAxe(ours) {
  const { violations } = await window.axe.run({ include: [ours] }, { rules: { region: { enabled: false } } })
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ target, any }) => `${id}: ${target} ${any[0]?.message ?? ''}`),
  )
}

function findUnusable([ours, within]) {
  const controls = [...document.querySelector(within).querySelectorAll('button, textarea, input')]
  const usable = controls.filter((each) => each.closest(ours) && each.checkVisibility() && !each.disabled)
  return usable.flatMap((control) => {
    const name = control.ariaLabel ?? (control.textContent || control.outerHTML)
    control.scrollIntoView({ block: 'start', behavior: 'instant' })
    const { left, right, top, bottom } = control.getBoundingClientRect()
    const hit = document.elementFromPoint((left + right) / 2, (top + bottom) / 2)
    if (control.tabIndex < 0) return `no keyboard reaches ${name}`
    if (left < 0 || top < 0 || right > innerWidth || bottom > innerHeight) return `clipped: ${name}`
    return (control.closest('label') ?? control).contains(hit) ? [] : `covered by ${hit?.className}: ${name}`
  })
}

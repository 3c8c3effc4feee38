// Where a person is in a conversation, kept while the page swaps it for another that begins the same.

import { COMPOSER } from './composer.ts'

const SCROLLER = '[data-conversation-scroll]'
const ROW_KEY = 'data-chat-flow-key'
/** Put this on a control that should keep the focus. The same control in the other conversation must have the same value. */
export const TWIN = 'data-bridle-twin'

/** The host loads the history, scrolls to its end and focuses the message box, each in its own time. */
const LOADING_MS = 5000
const STEADY_MS = 700
const AT_END_PX = 30

export interface Place {
  /** Elements and their distances from the top of the screen. The first that the other conversation has is kept there. */
  anchors: { selector: string; top: number }[]
  focus: string | undefined
}

export function findPlace(): Place {
  const scroller = document.querySelector(SCROLLER)
  const control = document.activeElement?.closest(`[${TWIN}]`)
  const isTyping = document.activeElement?.matches('textarea, [contenteditable="true"]')
  const focus = control ? selectorOf(control, TWIN) : isTyping ? COMPOSER : undefined
  if (!scroller) return { anchors: [], focus }

  const { bottom } = scroller.getBoundingClientRect()
  const isAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < AT_END_PX
  const rows = isAtEnd ? [] : [...scroller.querySelectorAll(`[${ROW_KEY}]`)]
  const anchor = (element: Element, key: string) => ({ selector: selectorOf(element, key), top: topOf(element) })
  // A row above the screen is a better anchor than one on it, which the other conversation may have changed.
  const { top } = scroller.getBoundingClientRect()
  const [above, shown] = [
    rows.filter((row) => topOf(row) <= top),
    rows.filter((row) => topOf(row) > top && topOf(row) < bottom),
  ]
  const anchors = [...above.slice(-20).reverse(), ...shown].map((row) => anchor(row, ROW_KEY))
  return { anchors: control && scroller.contains(control) ? [anchor(control, TWIN), ...anchors] : anchors, focus }
}

/** Holds the place until the page is steady, or the person does something. */
export function returnTo({ anchors, focus }: Place): void {
  const over = new AbortController()
  for (const type of ['keydown', 'pointerdown', 'wheel']) {
    window.addEventListener(type, () => over.abort(), { capture: true, signal: over.signal })
  }
  const start = performance.now()
  let readyAt: number | undefined
  function hold(): void {
    const now = performance.now()
    if (now > (readyAt === undefined ? start + LOADING_MS : readyAt + STEADY_MS)) over.abort()
    if (over.signal.aborted) return
    const target = focus ? document.querySelector<HTMLElement>(focus) : undefined
    if (target && target !== document.activeElement) target.focus({ preventScroll: true })
    const anchor = anchors.find(({ selector }) => document.querySelector(selector))
    const element = anchor && document.querySelector(anchor.selector)
    if (element) document.querySelector(SCROLLER)?.scrollBy({ top: topOf(element) - anchor.top, behavior: 'instant' })
    if (target !== null && document.querySelector(`[${ROW_KEY}]`)) readyAt ??= now
    requestAnimationFrame(hold)
  }
  hold()
}

function selectorOf(element: Element, attribute: string): string {
  return `[${attribute}="${CSS.escape(element.getAttribute(attribute) ?? '')}"]`
}

function topOf(element: Element): number {
  return element.getBoundingClientRect().top
}

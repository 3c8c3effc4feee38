// Steps in before the host's message box sends a prompt, for which hosts have no hook.

import { reportSeam } from '../health.ts'
import { isImeKey } from '../ime.ts'
import { COMPOSER } from './composer.ts'

const ROUND_BUTTON = '[data-composer-card] button[class*="_primary"]'
/** Stop is the same button, with a square on it. */
const SEND = `${ROUND_BUTTON}:enabled:not(:has(rect))`

let isSending = false

/** Makes Enter and the Send button call `instead`, with the text left in the box. Gives a function that ends this. */
export function holdBackPrompts(instead: () => void): () => void {
  function holdBack(event: Event): void {
    const box = document.querySelector<HTMLElement & { value?: string }>(COMPOSER)
    const isCommand = (box?.value ?? box?.textContent ?? '').trimStart().startsWith('/')
    if (isSending || isCommand || !document.querySelector(SEND)) return
    event.preventDefault()
    event.stopPropagation()
    instead()
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || isImeKey({ nativeEvent: event })) return
    // With a menu open, Enter picks from it.
    if (!isIn(event, COMPOSER) || document.querySelector('[role="listbox"] [role="option"]')) return
    reportSeam('send button', document.querySelector(ROUND_BUTTON) ? undefined : 'absent')
    holdBack(event)
  }

  const listening = new AbortController()
  const options = { capture: true, signal: listening.signal }
  addEventListener('keydown', onKeyDown, options)
  addEventListener('click', (event) => isIn(event, SEND) && holdBack(event), options)
  return () => listening.abort()
}

/** Sends what is in the box, as the person had meant to. */
export function sendPrompt(): void {
  isSending = true
  document.querySelector<HTMLElement>(SEND)?.click()
  isSending = false
}

function isIn({ target }: Event, selector: string): boolean {
  return target instanceof Element && target.closest(selector) !== null
}

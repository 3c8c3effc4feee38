// The only code that knows the markup of the host's message rows, which have no slot. If that
// markup changes, this finds no rows, and the tab still does everything.

import { useEffect, useState } from 'react'
import { reportSeam } from '../health.ts'

/** A row's key is the length of its kind, the kind, and an id. */
const MESSAGE_KEY = '13:input-message'
const STEP_KEY = '14:assistant-step'
const TYPED_ROWS = '[data-chat-flow-kind="user"], [data-chat-flow-kind="steering"]'
const KNOWN_ROWS = `[data-chat-flow-key^="${MESSAGE_KEY}"], [data-chat-flow-key^="${STEP_KEY}"]`
const REPLY_CONTROLS = '[data-slot="conversation.chat.assistant-actions"]'

export interface Row {
  messageId: string
  element: Element
  /** The line of buttons under the message. */
  actions: Element
}

/** The rows of the messages that a person sent, as they come and go. */
export function useTypedRows(): Row[] {
  const [rows, setRows] = useState<Row[]>([])
  useEffect(() => {
    let frame = 0
    function look(): void {
      frame = 0
      const found = findTypedRows()
      setRows((known) => (isSame(known, found) ? known : found))
    }
    const observer = new MutationObserver(() => {
      frame ||= requestAnimationFrame(look)
    })
    observer.observe(document.body, { childList: true, subtree: true })
    look()
    return () => {
      observer.disconnect()
      cancelAnimationFrame(frame)
    }
  }, [])
  return rows
}

/** The row of the reply that a control in the host's reply actions belongs to. */
export function replyRow(control: Element): Element | undefined {
  const turn = control.closest('[data-turn-tail]')?.getAttribute('data-turn-tail')
  const steps = turn ? [...document.querySelectorAll(`[data-chat-flow-key^="${STEP_KEY}${Number(turn)}:"]`)] : []
  return steps.at(-1)
}

function findTypedRows(): Row[] {
  const elements = [...document.querySelectorAll(TYPED_ROWS)]
  const rows = elements.flatMap((element) => {
    const key = element.getAttribute('data-chat-flow-key')
    if (!key?.startsWith(MESSAGE_KEY)) return []
    const actions = element.querySelector('[class*="_actions"]') ?? element
    return [{ messageId: key.slice(MESSAGE_KEY.length), element, actions }]
  })
  if (rows.length > 0) reportSeam('message rows')
  // If a reply is on screen but no row has a key that we know, the host's markup has changed.
  else if (document.querySelector(REPLY_CONTROLS) && !document.querySelector(KNOWN_ROWS))
    reportSeam('message rows', 'absent')
  return rows
}

function isSame(known: Row[], found: Row[]): boolean {
  return (
    known.length === found.length &&
    known.every(({ messageId, actions }, at) => messageId === found[at]?.messageId && actions === found[at].actions)
  )
}

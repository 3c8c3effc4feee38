// Shows a command's answer above the message box, because DSH cuts it to one line, and hides it in an empty session.

import { useEffect, useRef } from 'react'
import { type CommandResult, onCommandResult } from './adapter/command-results.ts'
import { type ComposerProps, useIsBoxEmpty } from './adapter/composer.ts'
import { OVERLAY } from './adapter/overlay.ts'
import { Icon } from './Icon.tsx'
import type { Page } from './plugin.tsx'
import { sharedState, useShared } from './shared-state.ts'
import { defineText, useText } from './text.ts'

const dictionaries = defineText({
  en: { answer: 'Answer to the command', close: 'Close' },
  zh: { answer: '命令的结果', close: '关闭' },
})

/** How long a one-line success, such as "Saved notes.", covers the conversation. */
const BRIEF_MS = 6000

const latest = sharedState<(CommandResult & { sessionId: string }) | undefined>(undefined)
const close = () => latest.set(undefined)

/** From now on, the page shows the answers to these commands in a card. */
export function showAnswersTo(page: Page, commands: string[]): void {
  page.slot('conversation.input.overlay', { id: `bridle-answer-${commands[0]}` }, AnswerCard)
  for (const command of commands) onCommandResult(page.ctx, command, showAnswer)
}

export function showAnswer(sessionId: string, result: CommandResult): void {
  latest.set({ ...result, sessionId })
}

function AnswerCard(props: ComposerProps) {
  const text = useText(dictionaries)
  const answer = useShared(latest, (it) => (it?.sessionId === props.sessionId ? it : undefined))
  const isBoxEmpty = useIsBoxEmpty(props)
  const typedBeside = useRef<typeof answer>(undefined)

  // The card stays while the person types, since they may copy from it, and closes when they send.
  useEffect(() => {
    if (!isBoxEmpty) typedBeside.current = answer
    else if (answer && typedBeside.current === answer) close()
  }, [answer, isBoxEmpty])

  useEffect(() => {
    if (!answer) return
    const isBrief = answer.kind === 'success' && !answer.text?.includes('\n')
    const timer = isBrief ? setTimeout(close, BRIEF_MS) : undefined
    const closeOnEscape = ({ key, isComposing }: KeyboardEvent) => key === 'Escape' && !isComposing && close()
    document.addEventListener('keydown', closeOnEscape, true)
    return () => {
      clearTimeout(timer)
      document.removeEventListener('keydown', closeOnEscape, true)
    }
  }, [answer])

  if (!answer) return null
  const isError = answer.kind === 'error'
  return (
    // On any press in this slot the host focuses its message box, which would clear the text selected in the card.
    <section
      className="bridle-card bridle-answer"
      aria-label={text.answer}
      onMouseDown={(event) => event.stopPropagation()}
      {...OVERLAY}
    >
      <p tabIndex={0} className={isError ? 'bridle-failure' : undefined} role={isError ? 'alert' : 'status'}>
        {answer.text}
      </p>
      <button type="button" className="bridle-icon-button" aria-label={text.close} onClick={close}>
        <Icon name="cross" />
      </button>
    </section>
  )
}

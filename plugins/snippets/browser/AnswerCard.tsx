// Shows an answer above the message box. DSH cuts a command's answer to one line, and in an empty session hides it.

import { useEffect, useRef } from 'react'
import type { CommandResult } from '../../kit/browser/adapter/command-results.ts'
import { type ComposerProps, useIsBoxEmpty } from '../../kit/browser/adapter/composer.ts'
import { OVERLAY } from '../../kit/browser/adapter/overlay.ts'
import { Icon } from '../../kit/browser/Icon.tsx'
import { sharedState, useShared } from '../../kit/browser/shared-state.ts'
import { useText } from '../../kit/browser/text.ts'
import { dictionaries } from './text.ts'

/** How long a one-line success, such as "Saved notes.", covers the conversation. */
const BRIEF_MS = 6000

const latest = sharedState<(CommandResult & { sessionId: string }) | undefined>(undefined)
const close = () => latest.set(undefined)

export function showAnswer(sessionId: string, result: CommandResult): void {
  latest.set({ ...result, sessionId })
}

export function AnswerCard(props: ComposerProps) {
  const text = useText(dictionaries)
  const answer = useShared(latest, (it) => (it?.sessionId === props.sessionId ? it : undefined))
  const isBoxEmpty = useIsBoxEmpty(props)
  const typedBeside = useRef<typeof answer>(undefined)

  // It stays while the person types, since they may copy from it, and goes when they send.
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
    // The host moves the focus to its box on any press in there, which would undo a selection.
    <section
      className="bridle-card bridle-snippets-answer"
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

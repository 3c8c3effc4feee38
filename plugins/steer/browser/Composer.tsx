import { useEffect, useId, useRef } from 'react'
import type { Mode } from '../addon.d.ts'
import type { ListedRow } from '../replies.ts'
import { submitOnEnter, useCall } from './call.ts'
import { draftOf, modeOf, useKeptText } from './state.ts'
import { explain, titleOf, useWords } from './text.ts'

const MODES: Mode[] = ['steer', 'queue', 'interrupt']

/** Each session's send that has had no answer. It may have arrived, so a retry repeats its id. */
const unanswered = new Map<string, { text: string; requestId: string }>()

export function Composer({ target }: { target: ListedRow }) {
  const { sessionId } = target
  const words = useWords()
  const group = useId()
  const box = useRef<HTMLTextAreaElement>(null)
  const draft = draftOf(sessionId)
  const text = useKeptText(draft) ?? ''
  const keptMode = modeOf(sessionId)
  const modeName = useKeptText(keptMode)
  const modes = target.subagent ? MODES.slice(0, 1) : MODES
  const mode = modes.find((each) => each === modeName) ?? 'steer'
  const sending = useCall()
  const cancelling = useCall()
  const failure = sending.failure ?? cancelling.failure

  useEffect(() => {
    // Someone who is moving through the list by arrow keys keeps the focus there.
    if (document.activeElement?.matches('.bridle-steer-row input:focus-visible')) return
    box.current?.focus()
    box.current?.setSelectionRange(box.current.value.length, box.current.value.length)
  }, [])

  function send(): void {
    const earlier = unanswered.get(sessionId)
    const attempt = earlier?.text === text ? earlier : { text, requestId: newRequestId() }
    unanswered.set(sessionId, attempt)
    void sending.run('message', { sessionId, mode, ...attempt }, (refusal) => {
      if (refusal) return
      unanswered.delete(sessionId)
      const typed = draft.get() ?? ''
      if (typed.startsWith(text)) draft.set(typed.slice(text.length))
      keptMode.set(undefined)
    })
  }

  return (
    <div className="bridle-steer-composer">
      <textarea
        ref={box}
        className="bridle-textarea"
        rows={2}
        value={text}
        aria-label={words.messageTo(titleOf(words, target))}
        placeholder={words.messageTo(titleOf(words, target))}
        onChange={(event) => draft.set(event.target.value)}
        onKeyDown={(event) => submitOnEnter(event, send)}
      />
      {failure && (
        <p className="bridle-failure" role="alert">
          {explain(words, failure)}
        </p>
      )}
      <div className="bridle-steer-controls">
        <div className="bridle-steer-modes" role="radiogroup" aria-label={words.delivery}>
          {modes.map((each) => (
            <label key={each} title={words.modeHints[each]}>
              <input type="radio" name={group} checked={each === mode} onChange={() => keptMode.set(each)} />
              {words.modes[each]}
            </label>
          ))}
        </div>
        <button
          type="button"
          className="bridle-button"
          title={words.cancelHint}
          disabled={!target.running && target.activity.kind !== 'held' && target.actions.length === 0}
          onClick={() => {
            box.current?.focus()
            void cancelling.run('cancel', { sessionId })
          }}
        >
          {words.cancelTurn}
        </button>
        <button type="button" className="bridle-button bridle-primary" onClick={send}>
          {words.send}
        </button>
      </div>
      <p className="bridle-steer-note">{words.modeHints[mode]}</p>
    </div>
  )
}

/** `crypto.randomUUID` is missing on a page that is served over plain HTTP to another machine. */
function newRequestId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join('-')
}

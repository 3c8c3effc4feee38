// Above the message box: that the session is paused, what waits, and whether DSH may be closed.

import { CloseAnswer } from '../../kit/browser/CloseAnswer.tsx'
import type { SessionSlotProps } from '../../kit/browser/dsh.ts'
import { Icon } from '../../kit/browser/Icon.tsx'
import { useRemote } from '../../kit/browser/remote.ts'
import { useLanguage, useText } from '../../kit/browser/text.ts'
import { describeState } from '../state-text.ts'
import { TEXT } from '../text.ts'
import { type PauseStatus, ROUTES, type SessionPause } from '../wire.ts'
import { Setback } from './Setback.tsx'
import { acting, dismissFailure, useFailure, usePause } from './session-pause.ts'

export function PauseStrip({ sessionId }: SessionSlotProps) {
  const text = useText(TEXT)
  const pause = usePause(sessionId)
  const failure = useFailure(sessionId)
  const isOn = pause !== undefined && pause.state !== 'off'
  if (!isOn && !failure) return null
  return (
    <section className="bridle-strip bridle-pause-strip" aria-label={text.region}>
      {isOn && <Summary sessionId={sessionId} pause={pause} />}
      {pause?.state === 'waiting' && <Setback sessionId={sessionId} pause={pause} />}
      {isOn && pause.waiting.length > 0 && <Waiting sessionId={sessionId} waiting={pause.waiting} />}
      {failure && (
        <div className="bridle-pause-row" role="alert">
          <p className="bridle-failure">{failure.message}</p>
          <button
            type="button"
            className="bridle-icon-button"
            aria-label={text.dismiss}
            onClick={() => dismissFailure(sessionId)}
          >
            <Icon name="cross" />
          </button>
        </div>
      )}
    </section>
  )
}

function Summary({ sessionId, pause }: { sessionId: string; pause: SessionPause }) {
  const text = useText(TEXT)
  const status = useRemote<PauseStatus>(ROUTES.status).value
  const isPausing = pause.state === 'draining' || pause.state === 'paused'
  const hasSetback = pause.outage || pause.interrupted
  const [headline, ...advice] = describeState(useLanguage(), pause)
  const notes = [
    ...advice,
    ...(pause.byPauseAll ? [text.allPaused] : []),
    ...(pause.subagents > 0 ? [text.subagents(pause.subagents)] : []),
    ...pause.otherHolds,
  ]
  return (
    <div className="bridle-pause-summary">
      <div role="status">
        <p>
          <strong>{headline}</strong> {notes.join(' ')}
        </p>
        {pause.failure && <p className="bridle-failure">{text.failed(pause.failure)}</p>}
        {pause.outage?.message && (
          <p className="bridle-pause-detail" title={pause.outage.message}>
            {pause.outage.message}
          </p>
        )}
        {status && isPausing && <CloseAnswer closing={status} sessionId={sessionId} />}
        {status?.problem && <p className="bridle-failure">{status.problem}</p>}
      </div>
      {!isPausing && !hasSetback && (pause.waiting.length > 0 || pause.failure) && pause.otherHolds.length === 0 && (
        <button
          type="button"
          className="bridle-button"
          onClick={acting(sessionId, ROUTES.command, { command: 'resume' })}
        >
          {text.goOn}
        </button>
      )}
      {status && isPausing && (
        <button
          type="button"
          className="bridle-button"
          onClick={acting(sessionId, status.pauseAll ? ROUTES.resumeAll : ROUTES.pauseAll, {})}
        >
          {status.pauseAll ? text.resumeAll : text.pauseAll}
        </button>
      )}
    </div>
  )
}

function Waiting({ sessionId, waiting }: { sessionId: string; waiting: SessionPause['waiting'] }) {
  const text = useText(TEXT)
  return (
    <ul aria-label={text.waiting(waiting.length)}>
      {waiting.map(({ id, target, text: words, attachments }) => {
        const preview = [words, attachments > 0 ? `(${text.attachments(attachments)})` : ''].join(' ').trim()
        return (
          <li key={id} className="bridle-pause-row">
            <span className="bridle-pause-target">{text.targets[target]}</span>
            <span className="bridle-pause-words" title={preview}>
              {preview}
            </span>
            <button
              type="button"
              className="bridle-icon-button"
              aria-label={text.remove(preview.slice(0, 80))}
              onClick={acting(sessionId, ROUTES.remove, { messageId: id })}
            >
              <Icon name="cross" />
            </button>
          </li>
        )
      })}
    </ul>
  )
}

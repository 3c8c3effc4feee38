// The strip's row for a task that an outage or a restart has stopped: when it is tried again, and what the person can do.

import { useEffect, useState } from 'react'
import { useLanguage, useText } from '../../kit/browser/text.ts'
import { describeNextTry } from '../state-text.ts'
import { TEXT } from '../text.ts'
import { ROUTES, type SessionOutage, type SessionPause } from '../wire.ts'
import { acting } from './session-pause.ts'

export function Setback({ sessionId, pause: { outage, interrupted } }: { sessionId: string; pause: SessionPause }) {
  const text = useText(TEXT)
  if (!outage && !interrupted) return null
  const isScheduled = outage && outage.nextTryInMs !== null
  const button = (label: string, path: string, body = {}) => (
    <button type="button" className="bridle-button" onClick={acting(sessionId, path, body)}>
      {label}
    </button>
  )
  return (
    <div className="bridle-pause-row bridle-pause-setback">
      {isScheduled && <Countdown outage={outage} />}
      {button(isScheduled ? text.tryNow : text.buttons.waiting, ROUTES.command, { command: 'resume' })}
      {outage && !isScheduled && outage.alike > 0 && button(text.resumeAlike(outage.alike + 1), ROUTES.resumeAlike)}
      {button(text.stopTask, ROUTES.stopTask)}
    </div>
  )
}

/** This is kept out of the strip's `status` element, or a screen reader would read it out every second. */
function Countdown({ outage }: { outage: SessionOutage }) {
  const [leftMs, setLeftMs] = useState(outage.nextTryInMs ?? 0)
  useEffect(() => {
    const due = Date.now() + (outage.nextTryInMs ?? 0)
    const tick = () => setLeftMs(due - Date.now())
    const timer = setInterval(tick, 1000)
    tick()
    return () => clearInterval(timer)
  }, [outage])
  return <p role="timer">{describeNextTry(useLanguage(), leftMs)}</p>
}

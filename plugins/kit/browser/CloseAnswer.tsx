import { useContext, useState } from 'react'
import { messageOf } from '../failure.ts'
import { CLOSING_TEXT, type Closing, describeRisk } from '../holding/closing-text.ts'
import { openSession } from './adapter/open-session.ts'
import { CurrentPage } from './current-page.ts'
import { useLanguage } from './text.ts'

interface Props {
  closing: Closing
  /** The session on screen, which needs no button. */
  sessionId: string | undefined
  onLeave?(): void
}

/** Says whether DSH may be closed, and leads to each session that is a reason not to. */
export function CloseAnswer({ closing, sessionId, onLeave }: Props) {
  const language = useLanguage()
  const text = CLOSING_TEXT[language]
  const ctx = useContext(CurrentPage)
  const [failure, setFailure] = useState<string>()
  if (closing.safeToClose) return <p>{text.safe}</p>

  function open(id: string): void {
    setFailure(undefined)
    if (ctx) openSession(ctx, id).then(onLeave, (error) => setFailure(messageOf(error)))
  }

  return (
    <div className="bridle-closing">
      <p>{text.unsafe}</p>
      <ul tabIndex={closing.unsafe.length > 3 ? 0 : undefined}>
        {closing.unsafe.map((risk, at) => (
          <li key={at}>
            <span>{describeRisk(language, risk)}</span>
            {'sessionId' in risk && risk.sessionId !== sessionId && (
              <button
                type="button"
                className="bridle-button"
                aria-label={text.openSession(risk.title)}
                onClick={() => open(risk.sessionId)}
              >
                {text.open}
              </button>
            )}
          </li>
        ))}
      </ul>
      {failure && <p className="bridle-failure">{failure}</p>}
    </div>
  )
}

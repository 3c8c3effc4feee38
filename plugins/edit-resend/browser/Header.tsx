// Stop and Regenerate, and under them whatever needs the person's attention.

import { type ReactNode, useState } from 'react'
import { OVERLAY } from '../../kit/browser/adapter/overlay.ts'
import type { SessionSlotProps } from '../../kit/browser/dsh.ts'
import { sharedState, useShared } from '../../kit/browser/shared-state.ts'
import { useText } from '../../kit/browser/text.ts'
import type { Unsent } from '../addon.d.ts'
import { discardDraft } from './drafts.ts'
import { clearSetback, discardUnsent, HEADER, requestEdit, stop, useIsBusy, useSetback } from './edits.ts'
import { FailureLine } from './FailureLine.tsx'
import { IconButton } from './IconButton.tsx'
import { TypedRowControls } from './MessageControls.tsx'
import { Question } from './Question.tsx'
import { useSessionState } from './state.ts'
import { dictionaries } from './text.ts'

/** The warnings about damaged or unimported files that the person has closed since the page loaded. */
const seenLines = sharedState<string[]>([])

export function Header({ sessionId, useSession }: SessionSlotProps) {
  const text = useText(dictionaries)
  const isRunning = useSession(({ running }) => running)
  const isBusy = useIsBusy()
  const state = useSessionState(sessionId).value
  if (!state || state.isSubagent) return <Notices key={sessionId} sessionId={sessionId} />
  const regenerate = () => requestEdit(sessionId, { kind: 'apply', operation: { action: 'reroll' } })
  return (
    <div className="bridle-edit-header bridle-in-header">
      {isRunning && <IconButton icon="stop" label={text.stop} onClick={() => stop(sessionId)} />}
      {state.hasReply && (
        <IconButton icon="retry" label={text.regenerate} twin="regenerate" isOff={isBusy} onClick={regenerate} />
      )}
      <Notices key={sessionId} sessionId={sessionId} />
      <TypedRowControls sessionId={sessionId} />
    </div>
  )
}

function Notices({ sessionId }: { sessionId: string }) {
  const text = useText(dictionaries)
  const { value: state, failure } = useSessionState(sessionId)
  const setback = useSetback(sessionId, HEADER)
  const seen = useShared(seenLines, (lines) => lines)
  const [closedFailure, setClosedFailure] = useState<string>()
  // The host itself says when it is out of reach.
  const isNewFailure = failure && failure.code !== 'unreachable' && failure.message !== closedFailure

  function fileNotice(heading: string, lines: string[] = []) {
    const unseen = lines.filter((line) => !seen.includes(line))
    if (unseen.length === 0) return null
    return (
      <Closable onClose={() => seenLines.set([...seen, ...unseen])}>
        <p role="alert">{[heading, ...unseen].join('\n')}</p>
      </Closable>
    )
  }

  return (
    <div className="bridle-card bridle-edit-notices bridle-edit-stack" {...OVERLAY}>
      {setback?.question && <Question question={setback.question} />}
      {setback?.failure && (
        <Closable onClose={clearSetback}>
          <FailureLine failure={setback.failure} />
        </Closable>
      )}
      {isNewFailure && (
        <Closable onClose={() => setClosedFailure(failure.message)}>
          <FailureLine failure={failure} />
        </Closable>
      )}
      {state?.unsent.map((unsent) => (
        <UnsentEdit key={unsent.id} sessionId={sessionId} unsent={unsent} />
      ))}
      {fileNotice(text.damaged, state?.damagedFiles)}
      {fileNotice(text.notImported, state?.importFailures)}
    </div>
  )
}

function Closable({ onClose, children }: { onClose(): void; children: ReactNode }) {
  return (
    <div className="bridle-edit-closable">
      {children}
      <IconButton icon="cross" label={useText(dictionaries).close} onClick={onClose} />
    </div>
  )
}

function UnsentEdit({ sessionId, unsent }: { sessionId: string; unsent: Unsent }) {
  const text = useText(dictionaries)
  const { id, operation } = unsent
  const onDone = () =>
    operation.action === 'edit' && discardDraft({ messageId: operation.messageId, block: operation.block ?? null })
  const send = () => requestEdit(sessionId, { kind: 'apply', operation }, { history: unsent.sessionId, onDone })
  return (
    <div className="bridle-edit-stack">
      <p>{text.unsent}</p>
      <textarea className="bridle-textarea" aria-label={text.unsent} value={unsent.text} readOnly />
      <div className="bridle-edit-buttons">
        <button type="button" className="bridle-button" onClick={() => discardUnsent(sessionId, id)}>
          {text.discard}
        </button>
        <button type="button" className="bridle-button bridle-primary" onClick={send}>
          {text.send}
        </button>
      </div>
    </div>
  )
}

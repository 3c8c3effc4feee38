import { type KeyboardEvent, useEffect, useId, useRef, useState } from 'react'
import { OVERLAY } from '../../kit/browser/adapter/overlay.ts'
import { Icon } from '../../kit/browser/Icon.tsx'
import { isImeKey } from '../../kit/browser/ime.ts'
import { useRemote } from '../../kit/browser/remote.ts'
import type { SessionRow } from '../addon.d.ts'
import type { SessionsReply } from '../replies.ts'
import { Composer } from './Composer.tsx'
import { isShortcut, SHORTCUT } from './Launcher.tsx'
import { Receipts } from './Receipts.tsx'
import { SessionList } from './SessionList.tsx'
import { draftOf, lastTarget, togglePanel, useIsOpen } from './state.ts'
import { explain, useWords } from './text.ts'

export function PanelHost() {
  useEffect(() => {
    function toggleOnShortcut(event: globalThis.KeyboardEvent): void {
      if (!isShortcut(event)) return
      event.preventDefault()
      if (!event.repeat) togglePanel()
    }
    document.addEventListener('keydown', toggleOnShortcut, true)
    return () => document.removeEventListener('keydown', toggleOnShortcut, true)
  }, [])
  return useIsOpen() ? <Panel /> : null
}

function Panel() {
  const words = useWords()
  const titleId = useId()
  const panel = useBorrowedFocus()
  const { value, failure } = useRemote<SessionsReply>('/api/steer/sessions')
  // It is chosen once. After that only the person changes it, even if it leaves the list.
  const [chosen, choose] = useState<SessionRow>()
  const first = chosen ? undefined : value && firstTarget(value.sessions)
  if (first) choose(first)
  const listed = value?.sessions.find(({ sessionId }) => sessionId === chosen?.sessionId)
  const target = listed ?? chosen
  useEffect(() => chosen && lastTarget.set(chosen.sessionId), [chosen])

  function closeOnEscape(event: KeyboardEvent): void {
    if (event.key !== 'Escape') return
    // The host takes Escape to mean "stop the turn".
    event.stopPropagation()
    if (!isImeKey(event)) togglePanel()
  }

  return (
    <div
      ref={panel}
      className="bridle-card bridle-steer-panel"
      role="dialog"
      aria-labelledby={titleId}
      tabIndex={-1}
      onKeyDown={closeOnEscape}
      {...OVERLAY}
    >
      <div className="bridle-steer-header">
        <h2 id={titleId}>{words.title}</h2>
        <kbd>{SHORTCUT}</kbd>
        <button type="button" className="bridle-icon-button" aria-label={words.close} onClick={togglePanel}>
          <Icon name="cross" />
        </button>
      </div>
      {failure && (
        <p className="bridle-failure" role="alert">
          {explain(words, failure)}
        </p>
      )}
      {!target && !failure && <p className="bridle-steer-note">{value ? words.noSessions : words.loading}</p>}
      {value && target && <SessionList reply={value} targetId={target.sessionId} onChoose={choose} />}
      {target?.readOnly && <p className="bridle-steer-note">{words.readOnly}</p>}
      {target && !target.readOnly && (
        <>
          {!listed && <p className="bridle-steer-note">{words.unlisted}</p>}
          <Receipts key={`receipts:${target.sessionId}`} sessionId={target.sessionId} />
          <Composer key={target.sessionId} target={target} />
        </>
      )}
    </div>
  )
}

/** The session that was being written to, or else the top one, which is running if any is. */
function firstTarget(rows: SessionRow[]): SessionRow | undefined {
  const writable = rows.filter(({ readOnly }) => !readOnly)
  const last = writable.find(({ sessionId }) => sessionId === lastTarget.get())
  const isInUse = last && (last.running || draftOf(last.sessionId).get())
  return isInUse ? last : (writable[0] ?? rows[0])
}

/** Takes the focus while the panel is open, and gives it back. */
function useBorrowedFocus() {
  const panel = useRef<HTMLDivElement>(null)
  useEffect(() => {
    const lender = document.activeElement
    panel.current?.focus()
    return () => {
      if (lender instanceof HTMLElement && document.activeElement === document.body) lender.focus()
    }
  }, [])
  return panel
}

import { type CSSProperties, useEffect, useId, useLayoutEffect, useRef, useState } from 'react'
import { OVERLAY } from '../../kit/browser/adapter/overlay.ts'
import { Icon } from '../../kit/browser/Icon.tsx'
import { isImeKey } from '../../kit/browser/ime.ts'
import { useRemote } from '../../kit/browser/remote.ts'
import { useLanguage } from '../../kit/browser/text.ts'
import type { ListedRow, SessionsReply } from '../replies.ts'
import { Composer } from './Composer.tsx'
import { SESSIONS } from './call.ts'
import { NotifySwitch } from './Notifier.tsx'
import { Receipts } from './Receipts.tsx'
import { detailOf } from './SessionLine.tsx'
import { asGone, SessionList } from './SessionList.tsx'
import { isShortcut, SHORTCUT } from './shortcut.ts'
import { closePanel, draftOf, lastTarget, togglePanel, useIsOpen } from './state.ts'
import { explain, useWords } from './text.ts'

/** Inside these, Escape does not close the panel: a message's editor, and the host's dialogs and menus. */
const OWNS_ESCAPE = '.bridle-steer-receipts textarea, dialog, [role="menu"], [role="dialog"]:not(.bridle-steer-panel)'

export function PanelHost() {
  useKeys((event) => {
    if (!isShortcut(event)) return
    event.preventDefault()
    if (!event.repeat) togglePanel()
  })
  return useIsOpen() ? <Panel /> : null
}

function Panel() {
  const [words, language] = [useWords(), useLanguage()]
  const titleId = useId()
  const panel = useBorrowedFocus()
  const sidebarEdge = useSidebarEdge()
  const { value, failure } = useRemote<SessionsReply>(SESSIONS)
  // The first session is chosen for the person. After that only they change it, even if it leaves the list.
  const [chosen, choose] = useState<ListedRow>()
  const first = chosen ? undefined : value && firstTarget(value.sessions)
  if (first) choose(first)
  const listed = value?.sessions.find(({ sessionId }) => sessionId === chosen?.sessionId)
  const target = listed ?? (chosen && asGone(chosen))
  const detail = target && target.needs !== 'undelivered' && detailOf(language, target)
  useEffect(() => chosen && lastTarget.set(chosen.sessionId), [chosen])

  useKeys((event) => {
    if (event.key !== 'Escape' || (event.target as Element).closest?.(OWNS_ESCAPE)) return
    // The host takes Escape to mean "stop the turn".
    event.stopPropagation()
    if (!isImeKey({ nativeEvent: event })) closePanel()
  })

  return (
    <div
      ref={panel}
      className="bridle-card bridle-steer-panel"
      style={{ '--bridle-steer-sidebar': `${sidebarEdge}px` } as CSSProperties}
      role="dialog"
      aria-labelledby={titleId}
      tabIndex={-1}
      {...OVERLAY}
    >
      <div className="bridle-steer-header">
        <h2 id={titleId}>{words.title}</h2>
        <kbd>{SHORTCUT}</kbd>
        <NotifySwitch />
        <button type="button" className="bridle-icon-button" aria-label={words.close} onClick={closePanel}>
          <Icon name="cross" />
        </button>
      </div>
      {failure && (
        <p className="bridle-failure" role="alert">
          {failure.code === 'unreachable' ? words.disconnected : explain(words, failure)}
        </p>
      )}
      {!target && !failure && <p className="bridle-steer-note">{value ? words.noSessions : words.loading}</p>}
      {value && target && (
        <SessionList
          rows={value.sessions}
          hostNow={value.now}
          isStale={Boolean(failure)}
          targetId={target.sessionId}
          onChoose={choose}
        />
      )}
      {detail && <p className="bridle-steer-detail">{detail}</p>}
      {target?.readOnly && <p className="bridle-steer-note">{words.readOnly}</p>}
      {target && !listed && !target.readOnly && <p className="bridle-steer-note">{words.unlisted}</p>}
      {target && <Receipts key={`receipts:${target.sessionId}`} target={target} />}
      {target && (!target.readOnly || draftOf(target.sessionId).get()) && (
        <Composer key={target.sessionId} target={target} />
      )}
    </div>
  )
}

/** The session that was being written to, or else the top one. */
function firstTarget(rows: ListedRow[]): ListedRow | undefined {
  const last = rows.find(({ sessionId }) => sessionId === lastTarget.get())
  if (last && draftOf(last.sessionId).get()) return last
  return rows.find(({ needs }) => needs) ?? (last?.running ? last : rows[0])
}

/** Hears a key wherever the focus is, and before the host does. */
function useKeys(listener: (event: KeyboardEvent) => void): void {
  useEffect(() => {
    window.addEventListener('keydown', listener, true)
    return () => window.removeEventListener('keydown', listener, true)
  }, [listener])
}

/** The sidebar is the first thing around our button that is about as tall as the window. */
function useSidebarEdge(): number {
  const [edge, setEdge] = useState(0)
  useLayoutEffect(() => {
    let around = document.querySelector('.bridle-steer-launcher')
    while (around && around.clientHeight < innerHeight * 0.8) around = around.parentElement
    const sidebar = around
    if (!sidebar) return
    const measure = () => setEdge(sidebar.getBoundingClientRect().right)
    const observer = new ResizeObserver(measure)
    observer.observe(sidebar)
    measure()
    return () => observer.disconnect()
  }, [])
  return edge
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

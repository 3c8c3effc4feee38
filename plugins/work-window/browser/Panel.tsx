import { useLayoutEffect, useRef } from 'react'
import { createPortal } from 'react-dom'
import { OVERLAY } from '../../kit/browser/adapter/overlay.ts'
import { CloseAnswer } from '../../kit/browser/CloseAnswer.tsx'
import { Icon } from '../../kit/browser/Icon.tsx'
import { SettingsButton } from '../../kit/browser/settings/SettingsDialog.tsx'
import { useText } from '../../kit/browser/text.ts'
import type { Failure } from '../../kit/failure.ts'
import type { WindowStatus } from '../wire.ts'
import { useActions } from './actions.tsx'
import { Costs } from './Costs.tsx'
import { HeldTaskCard } from './HeldTaskCard.tsx'
import { dictionaries } from './text.ts'

interface PanelProps {
  sessionId: string
  status: WindowStatus
  failure: Failure | undefined
  countdown: string | undefined
  anchor: HTMLElement
  onClose(): void
}

/** The held tasks, the costs, the coming pauses and the calendar's source, in a dialog beside the chip. */
export function Panel({ sessionId, status, failure, countdown, anchor, onClose }: PanelProps) {
  const text = useText(dictionaries)
  const actions = useActions()
  const dialog = useRef<HTMLDialogElement>(null)
  const close = () => dialog.current?.close()

  useLayoutEffect(() => {
    function place(): void {
      const { left, top } = anchor.getBoundingClientRect()
      dialog.current?.style.setProperty('--anchor-left', `${left}px`)
      dialog.current?.style.setProperty('--anchor-top', `${top}px`)
    }
    place()
    dialog.current?.showModal()
    window.addEventListener('resize', place)
    return () => window.removeEventListener('resize', place)
  }, [anchor])

  return createPortal(
    <dialog
      ref={dialog}
      className="bridle-window-panel"
      aria-label={text.title}
      onClose={onClose}
      // The card covers the dialog, so a press whose target is the dialog was on the backdrop.
      onPointerDown={({ target }) => target === dialog.current && close()}
      // React would pass these on to the message box that holds the chip, which takes the focus.
      onMouseDown={(event) => event.stopPropagation()}
      onKeyDown={(event) => event.stopPropagation()}
    >
      <div className="bridle-card" {...OVERLAY}>
        <header className="bridle-window-row">
          <h2>{text.title}</h2>
          <SettingsButton onOpen={close} />
          <button type="button" className="bridle-icon-button" aria-label={text.close} onClick={close}>
            <Icon name="cross" />
          </button>
        </header>
        {status.mistake && <p className="bridle-failure">{status.mistake}</p>}
        <p>
          {status.summary} {countdown && text.left(countdown)}
        </p>
        {(status.skip || status.isSkipped) && (
          <button
            type="button"
            className="bridle-button bridle-window-skip"
            onClick={() => actions.skip(!status.isSkipped)}
          >
            {status.skip ?? text.unskip}
          </button>
        )}
        {failure && <p className="bridle-failure">{failure.message}</p>}
        {actions.outcome}
        <CloseAnswer closing={status} sessionId={sessionId} onLeave={close} />

        <h3>{text.held}</h3>
        {status.held.length === 0 && <p>{text.nothingHeld}</p>}
        {status.held.map((task) => (
          <HeldTaskCard key={task.sessionId} held={status.held} task={task} actions={actions} onLeave={close} />
        ))}

        <Costs costs={status.costs} />

        {status.coming.length > 0 && <h3>{text.coming}</h3>}
        {status.coming.map(({ label, startAt }) => (
          <p key={startAt}>{label}</p>
        ))}

        <h3>{text.calendar}</h3>
        <p>{status.calendar.summary}</p>
        {status.warnings.map((warning) => (
          <p key={warning} className="bridle-window-warning">
            {warning}
          </p>
        ))}
      </div>
    </dialog>,
    document.body,
  )
}

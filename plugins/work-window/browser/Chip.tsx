import { useState } from 'react'
import type { SessionSlotProps } from '../../kit/browser/dsh.ts'
import { Icon } from '../../kit/browser/Icon.tsx'
import { useText } from '../../kit/browser/text.ts'
import type { Failure } from '../../kit/failure.ts'
import type { WindowStatus } from '../wire.ts'
import { useSpentText } from './Costs.tsx'
import { costText } from './cost-text.ts'
import { Panel } from './Panel.tsx'
import { refreshStatus, useCountdown, useStatus } from './status.ts'
import { dictionaries } from './text.ts'

/** Gives the hours and the costs, and opens the panel. */
export function Chip({ sessionId }: SessionSlotProps) {
  const { value: status, failure } = useStatus(sessionId)
  return status ? <Shown sessionId={sessionId} status={status} failure={failure} /> : null
}

function Shown({
  sessionId,
  status,
  failure,
}: {
  sessionId: string
  status: WindowStatus
  failure: Failure | undefined
}) {
  const [anchor, setAnchor] = useState<HTMLElement>()
  const countdown = useCountdown(status, sessionId)

  function open(chip: HTMLElement): void {
    refreshStatus(sessionId)
    setAnchor(chip)
  }

  return (
    <>
      <ChipButton status={status} countdown={countdown} isOpen={anchor !== undefined} onOpen={open} />
      {anchor && (
        <Panel
          sessionId={sessionId}
          status={status}
          failure={failure}
          countdown={countdown}
          anchor={anchor}
          onClose={() => setAnchor(undefined)}
        />
      )}
    </>
  )
}

interface ChipButtonProps {
  status: WindowStatus
  countdown: string | undefined
  isOpen: boolean
  onOpen(chip: HTMLElement): void
}

function ChipButton({ status, countdown, isOpen, onOpen }: ChipButtonProps) {
  const [text, { chip, areEstimates }, show] = [useText(dictionaries), useText(costText), useSpentText()]
  const { task, today } = status.costs
  const held = status.heldCount > 0 && text.heldCount(status.heldCount)
  const hours = status.mistake ? text.mistake : status.hours
  const cost = (task || Number(today.cost) > 0 || today.isPartial) && chip(task ? show(task) : undefined, show(today))
  return (
    <button
      type="button"
      className="bridle-button bridle-window-chip"
      data-state={status.state}
      title={[status.mistake ?? status.summary, countdown && text.left(countdown)].filter(Boolean).join(' ')}
      // The name repeats the visible text unbroken, so that voice control finds the button by it.
      aria-label={`${text.title}: ${[hours, cost, held, cost && areEstimates].filter(Boolean).join(', ')}`}
      aria-haspopup="dialog"
      aria-expanded={isOpen}
      onClick={({ currentTarget }) => onOpen(currentTarget)}
    >
      <Icon name={status.mistake ? 'warning' : 'clock'} />
      <span className="bridle-window-label">
        <span>{hours}</span> {cost && <span className="bridle-window-cost">{cost}</span>}
      </span>{' '}
      {held && <span className="bridle-window-count">{status.heldCount}</span>}
    </button>
  )
}

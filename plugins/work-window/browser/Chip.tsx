import { useState } from 'react'
import type { SessionSlotProps } from '../../kit/browser/dsh.ts'
import { Icon } from '../../kit/browser/Icon.tsx'
import { useText } from '../../kit/browser/text.ts'
import type { WindowStatus } from '../wire.ts'
import { Panel } from './Panel.tsx'
import { refreshStatus, useCountdown, useStatus } from './status.ts'
import { dictionaries } from './text.ts'

/** Says whether work runs and for how much longer, and opens the panel. */
export function Chip({ sessionId }: SessionSlotProps) {
  const { value: status, failure } = useStatus()
  const [anchor, setAnchor] = useState<HTMLElement>()
  if (!status) return null

  function open(chip: HTMLElement): void {
    refreshStatus()
    setAnchor(chip)
  }

  return (
    <>
      <ChipButton status={status} isOpen={anchor !== undefined} onOpen={open} />
      {anchor && (
        <Panel
          sessionId={sessionId}
          status={status}
          failure={failure}
          anchor={anchor}
          onClose={() => setAnchor(undefined)}
        />
      )}
    </>
  )
}

interface ChipButtonProps {
  status: WindowStatus
  isOpen: boolean
  onOpen(chip: HTMLElement): void
}

function ChipButton({ status, isOpen, onOpen }: ChipButtonProps) {
  const text = useText(dictionaries)
  const countdown = useCountdown(status)
  const held = status.heldCount > 0 && text.heldCount(status.heldCount)
  const label = [status.mistake && text.mistake, text[status.state], status.holiday, countdown]
    .filter(Boolean)
    .join(' · ')
  return (
    <button
      type="button"
      className="bridle-button bridle-window-chip"
      data-state={status.state}
      title={status.mistake ?? status.summary}
      aria-label={`${text.title}: ${label}${held ? `, ${held}` : ''}`}
      aria-haspopup="dialog"
      aria-expanded={isOpen}
      onClick={({ currentTarget }) => onOpen(currentTarget)}
    >
      <Icon name={status.mistake ? 'warning' : 'clock'} />
      <span className="bridle-window-label">{label}</span>{' '}
      {held && <span className="bridle-window-count">{status.heldCount}</span>}
    </button>
  )
}

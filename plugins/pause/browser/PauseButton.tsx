import type { SessionSlotProps } from '../../kit/browser/dsh.ts'
import { Icon } from '../../kit/browser/Icon.tsx'
import { useText } from '../../kit/browser/text.ts'
import { TEXT } from '../text.ts'
import { ROUTES } from '../wire.ts'
import { acting, usePause } from './session-pause.ts'

const FACES = {
  off: { icon: 'pause', command: 'pause' },
  waiting: { icon: 'resume', command: 'resume' },
  armed: { icon: 'pause', command: 'pause-cancel' },
  draining: { icon: 'spinner', command: 'pause-cancel' },
  paused: { icon: 'resume', command: 'resume' },
} as const

export function PauseButton({ sessionId }: SessionSlotProps) {
  const text = useText(TEXT)
  const pause = usePause(sessionId)
  if (!pause) return null
  const { icon, command } = FACES[pause.state]
  const label = text.buttons[pause.state]
  return (
    <button
      type="button"
      className="bridle-icon-button bridle-pause-button bridle-beside-send"
      data-state={pause.state}
      aria-label={label}
      title={label}
      // As with Send, a click leaves the caret in the message box.
      onMouseDown={(event) => event.preventDefault()}
      onClick={acting(sessionId, ROUTES.command, { command })}
    >
      <Icon name={icon} />
      {command === 'pause-cancel' && <Icon name="cross" />}
    </button>
  )
}

import { Icon } from '../../kit/browser/Icon.tsx'
import { useRemote } from '../../kit/browser/remote.ts'
import type { SignalReply } from '../replies.ts'
import { onFirstClick, SIGNAL } from './call.ts'
import { SHORTCUT } from './shortcut.ts'
import { togglePanel, useIsOpen } from './state.ts'
import { useWords } from './text.ts'

export function Launcher({ wide }: { wide: boolean }) {
  const words = useWords()
  const { value, failure } = useRemote<SignalReply>(SIGNAL)
  const signal = failure ? 'disconnected' : (value?.signal ?? 'idle')
  const needing = failure ? 0 : (value?.needing ?? 0)
  const label = `${words.title}: ${signal === 'waiting' ? words.needing(needing) : words.signal[signal]}`
  return (
    <button
      type="button"
      className="bridle-steer-launcher"
      data-wide={wide}
      aria-label={label}
      aria-haspopup="dialog"
      aria-expanded={useIsOpen()}
      aria-keyshortcuts={SHORTCUT}
      title={`${label} (${SHORTCUT})`}
      onClick={onFirstClick(togglePanel)}
    >
      <span className="bridle-steer-wheel">
        <Icon name="wheel" />
        <span className="bridle-steer-dot" data-signal={signal} />
      </span>
      {wide && words.title} {needing > 0 && <span className="bridle-steer-count">{needing}</span>}
    </button>
  )
}

import { useRemote } from '../../kit/browser/remote.ts'
import type { SignalReply } from '../replies.ts'
import { togglePanel, useIsOpen } from './state.ts'
import { useWords } from './text.ts'

export const SHORTCUT = 'Alt+Shift+S'

export function isShortcut(event: KeyboardEvent): boolean {
  return event.code === 'KeyS' && event.altKey && event.shiftKey && !event.ctrlKey && !event.metaKey
}

export function Launcher({ wide }: { wide: boolean }) {
  const words = useWords()
  const signal = useRemote<SignalReply>('/api/steer/signal').value?.signal ?? 'idle'
  const label = `${words.title}: ${words.signal[signal]}`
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
      onClick={togglePanel}
    >
      <span className="bridle-steer-wheel">
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <circle cx="12" cy="12" r="10" />
          <circle cx="12" cy="12" r="2.6" />
          <path d="M2.2 11l7.2.6M21.8 11l-7.2.6M12 14.6V22" />
        </svg>
        <span className="bridle-steer-dot" data-signal={signal} />
      </span>
      {wide && words.title}
    </button>
  )
}

import { Icon } from '../../kit/browser/Icon.tsx'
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
        <Icon name="wheel" />
        <span className="bridle-steer-dot" data-signal={signal} />
      </span>
      {wide && words.title}
    </button>
  )
}

// Shows a plugin's settings in a dialog, because a host gives plugins no way to open their page of settings.

import { type ReactNode, useRef } from 'react'
import type { PluginName } from '../../seams.ts'
import { OVERLAY } from '../adapter/overlay.ts'
import { Icon } from '../Icon.tsx'
import { sharedState, useShared } from '../shared-state.ts'
import { useText } from '../text.ts'
import { dictionaries } from './text.ts'

const isOpen = sharedState(false)

export function SettingsButton({ onOpen }: { onOpen?(): void }) {
  function open(): void {
    onOpen?.()
    isOpen.set(true)
  }
  return (
    <button type="button" className="bridle-button" aria-haspopup="dialog" onClick={open}>
      {useText(dictionaries).settings}
    </button>
  )
}

function show(dialog: HTMLDialogElement | null): void {
  dialog?.showModal()
}

export function SettingsDialog({ name, children }: { name: PluginName; children: ReactNode }) {
  const text = useText(dictionaries)
  const card = useRef<HTMLDivElement>(null)
  if (!useShared(isOpen, Boolean)) return null
  const close = () => card.current?.closest('dialog')?.close()
  return (
    <dialog
      ref={show}
      className="bridle-dialog bridle-settings-dialog"
      aria-label={text.titles[name]}
      onClose={() => isOpen.set(false)}
    >
      <div ref={card} className="bridle-card" {...OVERLAY}>
        <header className="bridle-settings-row">
          <h2>{text.titles[name]}</h2>
          <button type="button" className="bridle-icon-button" aria-label={text.close} onClick={close}>
            <Icon name="cross" />
          </button>
        </header>
        {children}
      </div>
    </dialog>
  )
}

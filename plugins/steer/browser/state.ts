// What outlives the open panel: whether it is open, its target, and all that was typed in it.

import { sharedState, useShared } from '../../kit/browser/shared-state.ts'
import { tryStorage } from '../../kit/browser/storage.ts'

const STORAGE_PREFIX = 'dsh-bridle-steer.v1:'
const TARGET = 'target'

/** The browser's storage backs this up, and shares it with other tabs. */
const texts = sharedState(new Map<string, string | undefined>())
const isOpen = sharedState(false)

export function useIsOpen(): boolean {
  return useShared(isOpen, Boolean)
}

export function togglePanel(): void {
  isOpen.set(!isOpen.get())
}

export function closePanel(): void {
  isOpen.set(false)
}

export function followOtherTabs(): () => void {
  function take({ key, newValue }: StorageEvent): void {
    if (key?.startsWith(STORAGE_PREFIX)) texts.set(texts.get().set(key, newValue ?? undefined))
  }
  window.addEventListener('storage', take)
  return () => window.removeEventListener('storage', take)
}

export interface KeptText {
  get(): string | undefined
  set(text: string | undefined): void
}

export const lastTarget = keptText(TARGET)

/** Set once the person has turned the browser's notifications on. */
export const notifying = keptText('notifying')

export function modeOf(sessionId: string): KeptText {
  return keptText(`mode:${sessionId}`)
}

export function draftOf(sessionId: string): KeptText {
  return keptText(`draft:${sessionId}`)
}

/** The text in a message's editor, which is open for as long as there is one. */
export function editOf(sessionId: string, id: string): KeptText {
  return keptText(`edit:${sessionId}:${id}`)
}

export function useKeptText(kept: KeptText): string | undefined {
  return useShared(texts, kept.get)
}

function keptText(name: string): KeptText {
  const key = STORAGE_PREFIX + name
  return {
    get() {
      const known = texts.get()
      // The first release kept drafts in `sessionStorage`, where a tab that was open during the upgrade still has them.
      const read = () => localStorage.getItem(key) ?? sessionStorage.getItem(key)
      if (!known.has(key)) known.set(key, tryStorage(read) ?? undefined)
      return known.get(key)
    },
    set(text) {
      tryStorage(() => sessionStorage.removeItem(key))
      tryStorage(() => (text ? localStorage.setItem(key, text) : localStorage.removeItem(key)))
      texts.set(texts.get().set(key, text))
    },
  }
}

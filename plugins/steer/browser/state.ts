// What outlives the open panel: whether it is open, its target, and all that was typed in it.

import { sharedState, useShared } from '../../kit/browser/shared-state.ts'
import { tryStorage } from '../../kit/browser/storage.ts'

const STORAGE_PREFIX = 'dsh-bridle-steer.v1:'
const TARGET = 'target'

/** The tab's storage only backs this up for a reload. */
const texts = sharedState(new Map<string, string | undefined>())
const isOpen = sharedState(false)

export function useIsOpen(): boolean {
  return useShared(isOpen, Boolean)
}

export function togglePanel(): void {
  isOpen.set(!isOpen.get())
}

export interface KeptText {
  get(): string | undefined
  set(text: string | undefined): void
}

export const lastTarget = keptText(TARGET)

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
      if (!known.has(key)) known.set(key, tryStorage(() => sessionStorage.getItem(key)) ?? undefined)
      return known.get(key)
    },
    set(text) {
      tryStorage(() => (text ? sessionStorage.setItem(key, text) : sessionStorage.removeItem(key)))
      texts.set(texts.get().set(key, text))
    },
  }
}

// What outlives the open panel: whether it is open, its target, and all that was typed in it.

import { useSyncExternalStore } from 'react'
import { tryStorage } from '../../kit/browser/storage.ts'

const STORAGE_PREFIX = 'dsh-bridle-steer.v1:'
const TARGET = 'target'

const listeners = new Set<() => void>()
/** The tab's storage only backs this up for a reload. */
const texts = new Map<string, string | undefined>()
let isOpen = false

function subscribe(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

function notify(): void {
  for (const listener of listeners) listener()
}

export function useIsOpen(): boolean {
  return useSyncExternalStore(subscribe, () => isOpen)
}

export function togglePanel(): void {
  isOpen = !isOpen
  notify()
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
  return useSyncExternalStore(subscribe, kept.get)
}

function keptText(name: string): KeptText {
  const key = STORAGE_PREFIX + name
  return {
    get() {
      if (!texts.has(key)) texts.set(key, tryStorage(() => sessionStorage.getItem(key)) ?? undefined)
      return texts.get(key)
    },
    set(text) {
      texts.set(key, text)
      tryStorage(() => (text ? sessionStorage.setItem(key, text) : sessionStorage.removeItem(key)))
      notify()
    },
  }
}

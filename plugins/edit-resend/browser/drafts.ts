// Which editors are open and what is typed in them, kept across reloads.

import { sharedState, useShared } from '../../kit/browser/shared-state.ts'
import { tryStorage } from '../../kit/browser/storage.ts'
import type { Cascade } from '../addon.d.ts'

export interface Target {
  messageId: string
  block: number | null
}

export interface Typed {
  isOpen: boolean
  /** Missing until the person types. */
  text?: string
  remove?: number[]
  cascade?: Cascade
}

const PREFIX = 'dsh-bridle-edit-resend:draft:v1:'
const CLOSED: Typed = { isOpen: false }

const drafts = sharedState(new Map<string, Typed>())

/** A message keeps its id in every version that has it, so the key names no session. */
export function draftKey({ messageId, block }: Target): string {
  return `${PREFIX}${messageId}:${block ?? 'all'}`
}

export function useTyped(target: Target): Typed {
  return useShared(drafts, () => read(draftKey(target)))
}

export function updateDraft(target: Target, changes: Partial<Typed>): void {
  write(draftKey(target), { ...read(draftKey(target)), ...changes })
}

export function discardDraft(target: Target): void {
  write(draftKey(target), CLOSED)
}

function read(key: string): Typed {
  const known = drafts.get()
  if (!known.has(key)) known.set(key, tryStorage(() => JSON.parse(localStorage.getItem(key) ?? 'null')) ?? CLOSED)
  return known.get(key) ?? CLOSED
}

function write(key: string, typed: Typed): void {
  const isWorthKeeping = typed.isOpen || typed.text !== undefined
  tryStorage(() => (isWorthKeeping ? localStorage.setItem(key, JSON.stringify(typed)) : localStorage.removeItem(key)))
  drafts.set(drafts.get().set(key, typed))
}

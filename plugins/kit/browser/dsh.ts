// The parts of DSH's page that every supported host has.

import type { ComponentType } from 'react'

export interface PageContext {
  effect(setUp: () => () => unknown): () => void
  get<Name extends keyof PageServices>(name: Name): PageServices[Name] | undefined
  /** Runs `start` for as long as the page has those services. */
  inject(names: (keyof PageServices)[], start: (ctx: PageContext) => void): unknown
  on<Name extends keyof PageEvents>(name: Name, listener: PageEvents[Name]): () => unknown
  slots: {
    /** Runs `register` for as long as the page has that slot. */
    inject(name: string, register: () => unknown): () => unknown
    register<Props>(
      entry: { name: string } & (SlotEntry | { key: string }),
      component: ComponentType<Props>,
    ): () => void
  }
  locale: {
    getSnapshot(): { active: string }
    subscribe(listener: () => void): () => void
  }
}

/** Services that not every host has. The adapter file that uses one declares it. */
// biome-ignore lint/suspicious/noEmptyInterface: filled by declaration merging
export interface PageServices {}

// biome-ignore lint/suspicious/noEmptyInterface: filled by declaration merging
export interface PageEvents {}

export interface SlotEntry {
  id: string
  order?: number
  label?: () => string
}

/** What the slots under `conversation.` pass to a component. */
export interface SessionSlotProps {
  sessionId: string
  useSession<Part>(select: (session: { running: boolean }) => Part): Part
}

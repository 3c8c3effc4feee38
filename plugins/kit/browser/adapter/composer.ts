// Reads and fills the host's message box.

import type { PageContext } from '../dsh.ts'
import { reportSeam } from '../health.ts'

export const COMPOSER = '[data-composer-card] :is(textarea, [contenteditable="true"])'

/** Older hosts take only images, and name their calls after them. */
interface Input {
  draft: string
  attachmentIds?: readonly string[]
  imageIds?: readonly string[]
}

interface InputActions {
  setDraft(text: string): void
  addAttachments?(ids: readonly string[]): unknown
  addImages?(ids: readonly string[]): unknown
  removeAttachment?(id: string): void
  removeImage?(id: string): void
}

/** What the slots under `conversation.input.` pass to a component. */
export interface ComposerProps {
  sessionId: string
  useInput?<Part>(select: (input: Input) => Part): Part
  inputActions?: InputActions
}

declare module '../dsh.ts' {
  interface PageServices {
    conversation: { rebindDraftFiles?(sessionId: string, ids: readonly string[]): void }
  }
}

export interface Contents {
  text: string
  attachments: readonly string[]
}

export interface Composer {
  /** Gives what the box holds, and detaches the attachments, which the host frees when it closes a session. */
  take(): Contents | undefined
  put(contents: Contents): void
}

export function useComposer(ctx: PageContext, { sessionId, useInput, inputActions }: ComposerProps): Composer {
  const input = (useInput ?? useNothing)((whole) => whole)

  function withBox<Result>(work: (input: Input, actions: InputActions) => Result): Result | undefined {
    if (!input || !inputActions) return void reportSeam('message box', 'absent')
    try {
      return work(input, inputActions)
    } catch (error) {
      return void reportSeam('message box', 'threw', error)
    }
  }

  return {
    take: () =>
      withBox(({ draft, attachmentIds, imageIds }, actions) => {
        const attachments = attachmentIds ?? imageIds ?? []
        for (const id of attachments) (actions.removeAttachment ?? actions.removeImage)?.(id)
        return { text: draft, attachments }
      }),
    put: ({ text, attachments }) =>
      withBox((_, actions) => {
        actions.setDraft(text)
        if (attachments.length === 0) return
        ;(actions.addAttachments ?? actions.addImages)?.(attachments)
        // An upload belongs to the session that it was made in, so it has to be moved to this one.
        ctx.get('conversation')?.rebindDraftFiles?.(sessionId, attachments)
      }),
  }
}

export function useIsBoxEmpty({ useInput }: ComposerProps): boolean {
  return !(useInput ?? useNothing)((whole) => whole)?.draft
}

function useNothing(_select: (input: Input) => Input): undefined {}

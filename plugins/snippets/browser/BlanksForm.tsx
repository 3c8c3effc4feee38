// Asks for the blanks of a snippet that was picked. It is modal, so that the message box stays as it was.

import { type KeyboardEvent, useRef, useState } from 'react'
import { OVERLAY } from '../../kit/browser/adapter/overlay.ts'
import { isImeKey } from '../../kit/browser/ime.ts'
import { post } from '../../kit/browser/request.ts'
import { sharedState, useShared } from '../../kit/browser/shared-state.ts'
import { useText } from '../../kit/browser/text.ts'
import { messageOf } from '../../kit/failure.ts'
import type { FilledForm, Offer } from '../addon.d.ts'
import { dictionaries } from './text.ts'

interface Picked {
  offer: Offer
  insert(text: string): void
  onCancel(): void
}

const picked = sharedState<Picked | undefined>(undefined)

export function askForBlanks(snippet: Picked): void {
  picked.set(snippet)
}

export function BlanksForm() {
  const current = useShared(picked, (it) => it)
  return current ? <Dialog {...current} /> : null
}

function show(dialog: HTMLDialogElement | null): void {
  dialog?.showModal()
  // The browser would give the focus to the snippet's text, which comes first.
  dialog?.querySelector('textarea')?.focus()
}

function Dialog({ offer, insert, onCancel }: Picked) {
  const text = useText(dictionaries)
  const form = useRef<HTMLFormElement>(null)
  const [failure, setFailure] = useState<string>()
  const dialog = () => form.current?.closest('dialog')
  const fields = () => [...(form.current?.querySelectorAll('textarea') ?? [])]

  async function submit(): Promise<void> {
    const values = fields().map(({ value }, index) => [offer.blanks[index]?.name, value])
    const request: FilledForm = { text: offer.text, fields: Object.fromEntries(values) }
    try {
      const filled = await post<{ text: string }>('/api/snippets/fill', request)
      // It was cancelled meanwhile, or this is the second press of a double click.
      if (!dialog()?.open) return
      dialog()?.close()
      insert(filled.text)
    } catch (error) {
      setFailure(messageOf(error))
    }
  }

  function cancel(): void {
    dialog()?.close()
    onCancel()
  }

  function goOnAtEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (event.key !== 'Enter' || event.shiftKey || isImeKey(event)) return
    event.preventDefault()
    // The Enter that picked the snippet may still be held down.
    if (event.repeat) return
    const next = fields()[fields().indexOf(event.currentTarget) + 1]
    if (next) next.focus()
    else void submit()
  }

  return (
    <dialog
      ref={show}
      className="bridle-dialog bridle-snippets-form"
      aria-label={text.fillIn(offer.name)}
      onCancel={cancel}
      onClose={() => picked.set(undefined)}
      // The second press of a double click on the menu lands here, and would take the focus from the first field.
      onMouseDown={(event) => event.target instanceof HTMLTextAreaElement || event.preventDefault()}
    >
      <div className="bridle-card" {...OVERLAY}>
        <form
          ref={form}
          onSubmit={(event) => {
            event.preventDefault()
            void submit()
          }}
        >
          <h2>{text.fillIn(offer.name)}</h2>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
          <p className="bridle-snippets-text" tabIndex={0}>
            {offer.text}
          </p>
          {offer.blanks.map(({ name, default: initial }) => (
            <label key={name}>
              {name === '$ARGUMENTS' ? `${text.arguments} (${name})` : name}
              <textarea
                className="bridle-textarea"
                rows={1}
                defaultValue={initial ?? ''}
                onFocus={({ currentTarget }) => currentTarget.value === initial && currentTarget.select()}
                onKeyDown={goOnAtEnter}
              />
            </label>
          ))}
          {failure && (
            <p className="bridle-failure" role="alert">
              {failure}
            </p>
          )}
          <footer>
            <span>{text.keys}</span>
            <button type="button" className="bridle-button" onClick={cancel}>
              {text.cancel}
            </button>
            <button type="submit" className="bridle-button bridle-primary">
              {text.insert}
            </button>
          </footer>
        </form>
      </div>
    </dialog>
  )
}

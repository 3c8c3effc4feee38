import { type KeyboardEvent, useEffect, useRef } from 'react'
import { isImeKey } from '../../kit/browser/ime.ts'
import { useRemote } from '../../kit/browser/remote.ts'
import { useText } from '../../kit/browser/text.ts'
import type { Draft } from '../addon.d.ts'
import { discardDraft, draftKey, type Target, updateDraft, useTyped } from './drafts.ts'
import { clearSetback, type FilesWish, requestEdit, useIsBusy, useSetback } from './edits.ts'
import { FailureLine } from './FailureLine.tsx'
import { FileList } from './FileList.tsx'
import { useFileChoice } from './file-choice.ts'
import { fileText } from './file-text.ts'
import { IconButton } from './IconButton.tsx'
import { Question } from './Question.tsx'
import { primaryWish, SendButtons } from './SendButtons.tsx'
import { routeOf, useSessionState } from './state.ts'
import { dictionaries } from './text.ts'

interface Props {
  sessionId: string
  target: Target
  /** Gives the keyboard back to whatever opened the editor. */
  onClosed(): void
}

export function Editor({ sessionId, target, onClosed }: Props) {
  const text = useText(dictionaries)
  const { messageId, block } = target
  const query = { sessionId, messageId, ...(block === null ? {} : { block: String(block) }) }
  const { value: draft, failure } = useRemote<Draft>(routeOf('draft', query))
  const { text: typed = draft?.text, remove = [], cascade = 'truncate' } = useTyped(target)
  const choice = useFileChoice(sessionId, { kind: 'before', messageId })
  const { droppedChanged } = useText(fileText)
  const verb = draft?.kind === 'user' || cascade === 'preserve' ? 'send' : 'save'
  const isPaused = useSessionState(sessionId).value?.paused
  const setback = useSetback(sessionId, draftKey(target))
  const isBusy = useIsBusy()
  const box = useRef<HTMLTextAreaElement>(null)
  const isLoaded = typed !== undefined

  useEffect(() => {
    if (!isLoaded) return
    box.current?.focus({ preventScroll: true })
    box.current?.closest('fieldset')?.scrollIntoView({ block: 'nearest' })
    box.current?.setSelectionRange(box.current.value.length, box.current.value.length)
  }, [isLoaded])

  // The list of files loads after the text, and may push the buttons out of view.
  useEffect(() => {
    if (choice.hasFiles) box.current?.closest('fieldset')?.scrollIntoView({ block: 'nearest' })
  }, [choice.hasFiles])

  function send(wish: FilesWish): void {
    if (typed === undefined) return
    const operation = { action: 'edit' as const, messageId, block, text: typed, remove, cascade }
    requestEdit(
      sessionId,
      { kind: 'apply', operation },
      { place: draftKey(target), wish, onDone: () => discardDraft(target) },
    )
  }

  function close({ keepText }: { keepText: boolean }): void {
    if (keepText) updateDraft(target, { isOpen: false })
    else discardDraft(target)
    clearSetback()
    onClosed()
  }

  function onKeyDown(event: KeyboardEvent): void {
    const sends = event.key === 'Enter' && (event.ctrlKey || event.metaKey)
    if (!sends && event.key !== 'Escape') return
    // The host has uses of its own for these keys, such as stopping the reply.
    event.stopPropagation()
    if (isImeKey(event)) return
    event.preventDefault()
    if (sends) send(primaryWish(choice))
    else close({ keepText: true })
  }

  function change(changes: Parameters<typeof updateDraft>[1]): void {
    updateDraft(target, changes)
    // An open question would send the text as it was when it was asked.
    if (setback) clearSetback()
  }

  const attachments = (draft?.attachments ?? [])
    .map(({ block, name }, at) => ({ block, name: name ?? text.attachment(at + 1) }))
    .filter(({ block }) => !remove.includes(block))

  return (
    <fieldset className="bridle-edit-editor bridle-edit-stack" aria-label={text.edit} onKeyDown={onKeyDown}>
      {attachments.length > 0 && (
        <div className="bridle-edit-attachments">
          {attachments.map(({ block, name }) => (
            <span key={block}>
              <span>{name}</span>
              <IconButton
                icon="cross"
                label={text.remove(name)}
                onClick={() => change({ remove: [...remove, block] })}
              />
            </span>
          ))}
        </div>
      )}
      <textarea
        ref={box}
        className="bridle-textarea"
        aria-label={text.editorLabel}
        value={typed ?? ''}
        readOnly={isBusy || !isLoaded}
        onChange={({ target: { value } }) => change({ text: value })}
      />
      {!setback?.question?.files && <FileList choice={choice} heading={droppedChanged} />}
      {draft?.dropsToolCalls && <p className="bridle-edit-note">{text.toolsRan}</p>}
      {draft?.undoesCompaction && <p className="bridle-edit-note">{text.compacted}</p>}
      {isPaused && <p className="bridle-edit-note">{text.paused}</p>}
      {draft && draft.laterPrompts > 0 && (
        <label>
          <input
            type="checkbox"
            checked={cascade === 'preserve'}
            onChange={({ target: { checked } }) => change({ cascade: checked ? 'preserve' : 'truncate' })}
          />
          {text.preserve(draft.laterPrompts)}
        </label>
      )}
      <FailureLine failure={setback?.failure ?? failure} />
      {setback?.question ? (
        <Question question={setback.question} />
      ) : (
        <div className="bridle-edit-buttons">
          <span className="bridle-edit-note">{text.keys}</span>
          <button type="button" className="bridle-button" onClick={() => close({ keepText: false })}>
            {text.cancel}
          </button>
          <SendButtons choice={choice} label={text[verb]} verb={verb} isOff={!isLoaded} onSend={send} />
        </div>
      )}
    </fieldset>
  )
}

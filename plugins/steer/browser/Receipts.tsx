import { type KeyboardEvent, useEffect, useRef, useState } from 'react'
import { isImeKey } from '../../kit/browser/ime.ts'
import { useRemote } from '../../kit/browser/remote.ts'
import type { Receipt, SessionRow } from '../addon.d.ts'
import type { ReceiptsReply } from '../replies.ts'
import { onFirstClick, submitOnEnter, useCall } from './call.ts'
import { draftOf, editOf, useKeptText } from './state.ts'
import { explain, nameHolders, useWords, type Words } from './text.ts'

export function Receipts({ target: { sessionId, readOnly } }: { target: SessionRow }) {
  const words = useWords()
  const { value, failure } = useRemote<ReceiptsReply>(`/api/steer/receipts?${new URLSearchParams({ sessionId })}`)
  const list = useRef<HTMLOListElement>(null)
  const newest = value?.receipts.at(-1)?.id
  useEffect(() => {
    if (newest) list.current?.scrollTo(0, list.current.scrollHeight)
  }, [newest])
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <ol ref={list} className="bridle-steer-receipts" aria-label={words.receipts} tabIndex={0}>
        {value?.receipts.map((receipt) => (
          <Item key={receipt.id} sessionId={sessionId} receipt={receipt} />
        ))}
      </ol>
      {failure && failure.code !== 'unreachable' && !readOnly && (
        <p className="bridle-failure" role="alert">
          {explain(words, failure)}
        </p>
      )}
    </>
  )
}

function Item({ sessionId, receipt }: { sessionId: string; receipt: Receipt }) {
  const words = useWords()
  const item = useRef<HTMLLIElement>(null)
  const edit = editOf(sessionId, receipt.id)
  const edited = useKeptText(edit)
  const [isEditKept, setIsEditKept] = useState(false)
  const { failure, run } = useCall()
  const message = { sessionId, id: receipt.id }

  const isEditing = edited !== undefined
  useEffect(() => {
    if (isEditing) item.current?.scrollIntoView({ block: 'nearest' })
  }, [isEditing])

  /** The control that has the focus is about to go away. */
  function keepFocus(): void {
    item.current?.focus()
  }

  function act(route: string): void {
    keepFocus()
    setIsEditKept(false)
    void run(route, message)
  }

  function closeEditor(): void {
    keepFocus()
    edit.set(undefined)
  }

  function save(): void {
    void run('edit', { ...message, text: edited }, (refusal) => {
      const isTooLate = refusal?.code === 'too-late' || refusal?.code === 'not-pending'
      if (isTooLate) {
        const draft = draftOf(sessionId)
        draft.set([draft.get(), edit.get()].filter(Boolean).join('\n'))
      }
      setIsEditKept(isTooLate)
      if (isTooLate || !refusal) closeEditor()
    })
  }

  function onEditorKey(event: KeyboardEvent): void {
    submitOnEnter(event, save)
    if (event.key !== 'Escape' || isImeKey(event)) return
    event.stopPropagation()
    closeEditor()
  }

  function actions(): [label: string, onClick: () => void][] {
    const resend = () => act('resend')
    const withdraw = () => act('withdraw')
    if (edited !== undefined) {
      return [
        [words.save, save],
        [words.discard, closeEditor],
      ]
    }
    if (receipt.state === 'read') return []
    if (receipt.state === 'withdrawn') return [[words.sendAgain, resend]]
    if (receipt.state === 'failed') {
      return [
        [words.sendAgain, resend],
        [words.dismiss, withdraw],
      ]
    }
    const changes: [string, () => void][] = [
      [words.edit, () => edit.set(receipt.text)],
      [words.withdraw, withdraw],
    ]
    return receipt.on.kind === 'idle' ? [[words.runNow, resend], ...changes] : changes
  }

  return (
    <li ref={item} data-state={receipt.state} data-no-reply={receipt.noReply} tabIndex={-1}>
      {edited === undefined ? (
        <p className="bridle-steer-text">{receipt.text}</p>
      ) : (
        <textarea
          // biome-ignore lint/a11y/noAutofocus: the person has just asked to edit
          autoFocus
          className="bridle-textarea"
          rows={2}
          value={edited}
          aria-label={words.editLabel}
          onChange={(event) => edit.set(event.target.value)}
          onKeyDown={onEditorKey}
        />
      )}
      <div className="bridle-steer-status">
        <span className="bridle-steer-mode">{receipt.fellBack ? words.fellBack : words.modes[receipt.mode]}</span>
        <span role="status">{describe(words, receipt)}</span>
        <span className="bridle-steer-actions">
          {actions().map(([label, onClick]) => (
            <button key={label} type="button" className="bridle-button" onClick={onFirstClick(onClick)}>
              {label}
            </button>
          ))}
        </span>
      </div>
      {failure && (
        <p className="bridle-failure" role="alert">
          {explain(words, failure)} {isEditKept && words.editKept}
        </p>
      )}
    </li>
  )
}

function describe(words: Words, receipt: Receipt): string {
  switch (receipt.state) {
    case 'read':
      return receipt.noReply ? words.noReply : words.read(receipt.turn, receipt.step)
    case 'withdrawn':
      return words.withdrawn
    case 'failed':
      return words.failed[receipt.cause] + (receipt.detail ? ` (${receipt.detail})` : '')
    case 'pending': {
      const { on, ahead } = receipt
      if (on.kind === 'failed') return words.pending.idle
      if (on.kind === 'held') return words.pending.held(nameHolders(words, on.holders))
      if (ahead > 0 && (on.kind === 'thinking' || on.kind === 'tool')) return words.pending.ahead(ahead)
      return on.kind === 'tool' ? words.pending.tool(on.name) : words.pending[on.kind]
    }
  }
}

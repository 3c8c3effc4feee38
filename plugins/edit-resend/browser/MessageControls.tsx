// Edit, Retry and the pager under each message.

import { useRef, useState } from 'react'
import { createPortal } from 'react-dom'
import { replyRow, useTypedRows } from '../../kit/browser/adapter/message-rows.ts'
import type { SessionSlotProps } from '../../kit/browser/dsh.ts'
import { useText } from '../../kit/browser/text.ts'
import type { Pager } from '../addon.d.ts'
import { updateDraft, useTyped } from './drafts.ts'
import { Editor } from './Editor.tsx'
import { requestEdit, retry, useIsBusy } from './edits.ts'
import { IconButton } from './IconButton.tsx'
import { useSessionState } from './state.ts'
import { dictionaries } from './text.ts'

export function TypedRowControls({ sessionId }: { sessionId: string }) {
  return useTypedRows().map(({ messageId, element, actions }) =>
    createPortal(<Controls sessionId={sessionId} messageId={messageId} findRow={() => element} />, actions, messageId),
  )
}

export function ReplyControls({ sessionId, messageId }: SessionSlotProps & { messageId: string }) {
  return <Controls sessionId={sessionId} messageId={messageId} findRow={replyRow} />
}

interface Props {
  sessionId: string
  messageId: string
  /** Finds the row that the editor takes the place of. */
  findRow(controls: Element): Element | undefined
}

function Controls({ sessionId, messageId, findRow }: Props) {
  const text = useText(dictionaries)
  const target = { messageId, block: null }
  const { isOpen } = useTyped(target)
  const isBusy = useIsBusy()
  const state = useSessionState(sessionId).value
  const pager = state?.pagers.find((pager) => pager.messageId === messageId)
  const [controls, setControls] = useState<HTMLElement | null>(null)
  const editButton = useRef<HTMLElement>()
  const row = isOpen && controls && findRow(controls)
  // The button is hidden with its row until the editor is gone.
  const refocus = () => requestAnimationFrame(() => editButton.current?.focus())

  if (state?.isSubagent) return null
  return (
    <span className="bridle-edit-controls bridle-wraps" ref={setControls}>
      <IconButton
        icon="edit"
        label={text.edit}
        onClick={({ currentTarget }) => {
          editButton.current = currentTarget
          updateDraft(target, { isOpen: true })
        }}
      />
      <IconButton icon="retry" label={text.retry} isOff={isBusy} onClick={() => retry(sessionId, messageId)} />
      {pager && <VersionPager sessionId={sessionId} pager={pager} />}
      {row && createPortal(<Editor sessionId={sessionId} target={target} onClosed={refocus} />, row)}
    </span>
  )
}

function VersionPager({ sessionId, pager: { turn, at, versions } }: { sessionId: string; pager: Pager }) {
  const text = useText(dictionaries)
  const isBusy = useIsBusy()
  const arrow = (icon: 'previous' | 'next', version: number | undefined) => (
    <IconButton
      icon={icon}
      label={text[icon]}
      twin={`${icon}-${turn}`}
      isOff={isBusy || version === undefined}
      onClick={() => version !== undefined && requestEdit(sessionId, { kind: 'switch', version })}
    />
  )
  return (
    <fieldset className="bridle-edit-pager bridle-always-shown" aria-label={text.position(at + 1, versions.length)}>
      {arrow('previous', versions[at - 1])}
      {`${at + 1}/${versions.length}`}
      {arrow('next', versions[at + 1])}
    </fieldset>
  )
}

// The tab: every turn with Edit, Retry and Rewind, and the tree of versions. It needs none of the host's markup.

import { useRef, useState } from 'react'
import type { SessionSlotProps } from '../../kit/browser/dsh.ts'
import { useRemote } from '../../kit/browser/remote.ts'
import { useLanguage, useText } from '../../kit/browser/text.ts'
import type { Outline, OutlineText, OutlineTurn, OutlineVersion } from '../addon.d.ts'
import { updateDraft, useTyped } from './drafts.ts'
import { Editor } from './Editor.tsx'
import { requestEdit, retry, useIsBusy } from './edits.ts'
import { FailureLine } from './FailureLine.tsx'
import { Steps } from './Steps.tsx'
import { routeOf } from './state.ts'
import { dictionaries } from './text.ts'
import { ChangedFiles, Restores } from './VersionFiles.tsx'

/** Deeper versions stay at this indent, and still say which version they were made from. */
const MAX_INDENT = 5

export function Tab({ sessionId }: SessionSlotProps) {
  const text = useText(dictionaries)
  const { value: outline, failure } = useRemote<Outline>(routeOf('outline', { sessionId }))
  const [preserves, setPreserves] = useState(false)
  const retryTurn = (messageId: string) => retry(sessionId, messageId, preserves ? 'preserve' : 'truncate')
  if (!outline) return <FailureLine failure={failure} />

  return (
    <div className="bridle-edit-tab">
      <section className="bridle-edit-stack" aria-label={text.versions}>
        <h2>{text.versions}</h2>
        <FailureLine failure={failure} />
        {outline.versions.length === 0 && <p className="bridle-edit-note">{text.noVersions}</p>}
        {outline.versions.length === 0 && <ChangedFiles sessionId={sessionId} version={null} />}
        <ol>
          {outline.versions.map((version) => (
            <VersionRow key={version.id} sessionId={sessionId} version={version} />
          ))}
        </ol>
        <Restores sessionId={sessionId} />
      </section>
      <section className="bridle-edit-stack" aria-label={text.turns}>
        <h2>{text.turns}</h2>
        {outline.turns.length === 0 && <p className="bridle-edit-note">{text.noTurns}</p>}
        {outline.turns.length > 1 && (
          <label>
            <input type="checkbox" checked={preserves} onChange={({ target }) => setPreserves(target.checked)} />
            {text.preserveOnRetry}
          </label>
        )}
        <ol>
          {outline.turns.map((turn) => (
            <TurnRow key={turn.turn} sessionId={sessionId} turn={turn} onRetry={retryTurn} />
          ))}
        </ol>
      </section>
    </div>
  )
}

function TurnRow(props: { sessionId: string; turn: OutlineTurn; onRetry(messageId: string): void }) {
  const text = useText(dictionaries)
  const isBusy = useIsBusy()
  const { turn, promptId, texts, steps } = props.turn
  return (
    <li className="bridle-edit-item" aria-label={text.turn(turn)}>
      <div className="bridle-edit-line">
        <h3>{text.turn(turn)}</h3>
        {promptId && (
          <button type="button" className="bridle-button" disabled={isBusy} onClick={() => props.onRetry(promptId)}>
            {text.retry}
          </button>
        )}
      </div>
      {texts.map((row) => (
        <TextRow key={`${row.messageId}:${row.block}`} sessionId={props.sessionId} row={row} />
      ))}
      {steps.length > 0 && <Steps sessionId={props.sessionId} steps={steps} />}
    </li>
  )
}

function TextRow({ sessionId, row }: { sessionId: string; row: OutlineText }) {
  const text = useText(dictionaries)
  const { isOpen } = useTyped(row)
  const editButton = useRef<HTMLButtonElement>(null)
  const refocus = () => requestAnimationFrame(() => editButton.current?.focus())
  if (isOpen) return <Editor sessionId={sessionId} target={row} onClosed={refocus} />
  return (
    <div className="bridle-edit-line">
      <span className="bridle-edit-kind">{text.kinds[row.kind]}</span>
      <p>{row.excerpt}</p>
      <button
        ref={editButton}
        type="button"
        className="bridle-button"
        aria-label={`${text.edit}: ${text.kinds[row.kind]}`}
        onClick={() => updateDraft(row, { isOpen: true })}
      >
        {text.edit}
      </button>
    </div>
  )
}

function VersionRow({ sessionId, version }: { sessionId: string; version: OutlineVersion }) {
  const text = useText(dictionaries)
  const isBusy = useIsBusy()
  const { id, number, parentNumber, depth, current, deleted, createdAt, change } = version
  const facts = [
    change ? `${text.turn(change.targetTurn)} ${text.changes[change.operation]}` : text.original,
    change?.blockKind && change.blockKind !== 'user' && text.kinds[change.blockKind],
    change?.cascade === 'preserve' && text.preserved,
    parentNumber && text.madeFrom(parentNumber),
    new Date(createdAt).toLocaleString(useLanguage(), { dateStyle: 'medium', timeStyle: 'short' }),
  ]
  return (
    <li
      className="bridle-edit-item"
      aria-label={text.version(number)}
      aria-current={current}
      style={{ marginInlineStart: 12 * Math.min(depth, MAX_INDENT) }}
    >
      <div className="bridle-edit-line">
        <h3>{text.version(number)}</h3>
        <button
          type="button"
          className="bridle-button"
          disabled={isBusy || current || deleted}
          onClick={() => requestEdit(sessionId, { kind: 'switch', version: id })}
        >
          {current ? text.current : deleted ? text.deleted : text.open}
        </button>
      </div>
      <p className="bridle-edit-note">{facts.filter(Boolean).join(' · ')}</p>
      {change?.after !== undefined && (
        <p>
          <del>{change.before}</del> → <ins>{change.after}</ins>
        </p>
      )}
      <ChangedFiles sessionId={sessionId} version={id} />
    </li>
  )
}

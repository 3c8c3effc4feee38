// In the tab: what a version has changed, and the restores that the conversation has been through.

import { useState } from 'react'
import { useRemote } from '../../kit/browser/remote.ts'
import { useLanguage, useText } from '../../kit/browser/text.ts'
import type { RestoreRow } from '../addon.d.ts'
import { FileList } from './FileList.tsx'
import { useFileChoice } from './file-choice.ts'
import { fileText } from './file-text.ts'
import { RestoreReport } from './RestoreReport.tsx'
import { routeOf } from './state.ts'

/** `version` is null in a conversation that has never been edited. */
export function ChangedFiles({ sessionId, version }: { sessionId: string; version: number | null }) {
  const text = useText(fileText)
  const [isOpen, setIsOpen] = useState(false)
  const choice = useFileChoice(sessionId, isOpen ? { kind: 'changes', version } : undefined)
  return (
    <details className="bridle-edit-steps" onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
      <summary>{text.changedFiles}</summary>
      <FileList choice={choice} isFixed />
      {choice.list?.rows.length === 0 && <p className="bridle-edit-note">{text.noChangedFiles}</p>}
    </details>
  )
}

export function Restores({ sessionId }: { sessionId: string }) {
  const [text, language] = [useText(fileText), useLanguage()]
  const restores = useRemote<RestoreRow[]>(routeOf('restores', { sessionId })).value
  if (!restores?.length) return null
  return (
    <>
      <h2>{text.restores}</h2>
      <ol aria-label={text.restores}>
        {restores.map((restore) => (
          <li key={restore.id} className="bridle-edit-item">
            <p className="bridle-edit-note">
              {new Date(restore.time).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' })}
            </p>
            <RestoreReport sessionId={sessionId} restore={restore} />
          </li>
        ))}
      </ol>
    </>
  )
}

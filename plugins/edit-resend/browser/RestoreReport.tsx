import { type ReactNode, useState } from 'react'
import { useText } from '../../kit/browser/text.ts'
import type { RestoreRow } from '../addon.d.ts'
import { finishRestores, useIsBusy } from './edits.ts'
import { fileText } from './file-text.ts'
import { RestorePanel } from './RestorePanel.tsx'

/** What one restore did, with each file that it left, and Undo. */
export function RestoreReport(props: { sessionId: string; restore: RestoreRow; children?: ReactNode }) {
  const text = useText(fileText)
  const { sessionId, restore, children } = props
  const { id, restored, skipped, skippedCount, hasEnded, isUndo, isUndone } = restore
  const [isUndoing, setIsUndoing] = useState(false)
  const isBusy = useIsBusy()
  return (
    <>
      <div className="bridle-edit-closable">
        <p>{hasEnded ? text.restored(restored, isUndo) : text.unfinished}</p>
        {!hasEnded && (
          <button type="button" className="bridle-button" disabled={isBusy} onClick={() => finishRestores(sessionId)}>
            {text.finish}
          </button>
        )}
        {hasEnded && restored > 0 && !isUndoing && (
          <button type="button" className="bridle-button" disabled={isUndone} onClick={() => setIsUndoing(true)}>
            {isUndone ? text.undone : text.undo}
          </button>
        )}
        {children}
      </div>
      {hasEnded && skippedCount > 0 && (
        <details className="bridle-edit-files">
          <summary>{text.skipped(skippedCount)}</summary>
          <ul>
            {skipped.map(({ path, reason, cause }) => (
              <li key={path} className="bridle-edit-file">
                <code>{path}</code>
                <span>{cause ?? text.reasons[reason]}</span>
              </li>
            ))}
          </ul>
        </details>
      )}
      {isUndoing && (
        <RestorePanel
          sessionId={sessionId}
          target={{ kind: 'undo', id }}
          label={text.undoFiles}
          onClose={() => setIsUndoing(false)}
        />
      )}
    </>
  )
}

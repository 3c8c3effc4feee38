import type { ReactNode } from 'react'
import { useText } from '../../kit/browser/text.ts'
import type { FilesTarget } from '../addon.d.ts'
import { clearSetback, restoreFiles, useIsBusy, useSetback } from './edits.ts'
import { FailureLine } from './FailureLine.tsx'
import { FileList } from './FileList.tsx'
import { useFileChoice } from './file-choice.ts'
import { fileText } from './file-text.ts'
import { dictionaries } from './text.ts'

interface Props {
  sessionId: string
  target: FilesTarget
  /** Gives the main button's label for that many files. */
  label?(count: number): string
  /** Buttons to show between Cancel and the main one. */
  children?: ReactNode
  onClose(): void
  onRestored?(): void
}

/** Lists the files of a restore that is made without an edit, and lets the person confirm it. */
export function RestorePanel({ sessionId, target, label, children, onClose, onRestored = onClose }: Props) {
  const [text, { cancel }] = [useText(fileText), useText(dictionaries)]
  const choice = useFileChoice(sessionId, target)
  const place = JSON.stringify(target)
  const isBusy = useIsBusy()
  const failure = useSetback(sessionId, place)?.failure

  function close(): void {
    clearSetback()
    onClose()
  }

  return (
    <div className="bridle-edit-stack">
      <FileList choice={choice} heading={target.kind === 'undo' ? text.undoWouldChange : text.wouldChange} />
      {choice.list?.rows.length === 0 && <p className="bridle-edit-note">{text.nothingToRestore}</p>}
      <FailureLine failure={failure} />
      <div className="bridle-edit-buttons">
        <button type="button" className="bridle-button" onClick={close}>
          {cancel}
        </button>
        {children}
        <button
          type="button"
          className="bridle-button bridle-primary"
          disabled={isBusy || !choice.list}
          onClick={() => restoreFiles(sessionId, { target, picks: choice.picks }, { place, onDone: onRestored })}
        >
          {(label ?? text.restore)(choice.count)}
        </button>
      </div>
    </div>
  )
}

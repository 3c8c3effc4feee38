// The steps of one turn in the tab, and rewinding to before any of them.

import { useState } from 'react'
import { useText } from '../../kit/browser/text.ts'
import type { OutlineStep } from '../addon.d.ts'
import { clearSetback, type FilesWish, requestEdit, restoreFiles, useIsBusy, useSetback } from './edits.ts'
import { FailureLine } from './FailureLine.tsx'
import { FileList } from './FileList.tsx'
import { useFileChoice } from './file-choice.ts'
import { fileText } from './file-text.ts'
import { Question } from './Question.tsx'
import { dictionaries } from './text.ts'

export function Steps({ sessionId, steps }: { sessionId: string; steps: OutlineStep[] }) {
  const text = useText(fileText)
  const [isOpen, setIsOpen] = useState(false)
  const [rewinding, setRewinding] = useState<string>()
  return (
    <details className="bridle-edit-steps" onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
      <summary>{text.steps(steps.length)}</summary>
      {isOpen &&
        steps.map(({ messageId, excerpt, files }, at) => (
          <fieldset key={messageId} className="bridle-edit-stack" aria-label={text.step(at + 1)}>
            <div className="bridle-edit-line">
              <span className="bridle-edit-kind">{text.step(at + 1)}</span>
              <p>
                {excerpt}
                {files > 0 && <span className="bridle-edit-note"> · {text.fileCount(files)}</span>}
              </p>
              {rewinding !== messageId && (
                <button type="button" className="bridle-button" onClick={() => setRewinding(messageId)}>
                  {text.rewind}
                </button>
              )}
            </div>
            {rewinding === messageId && (
              <Rewind sessionId={sessionId} messageId={messageId} onClose={() => setRewinding(undefined)} />
            )}
          </fieldset>
        ))}
    </details>
  )
}

function Rewind({ sessionId, messageId, onClose }: { sessionId: string; messageId: string; onClose(): void }) {
  const [text, { cancel }] = [useText(fileText), useText(dictionaries)]
  const target = { kind: 'before', messageId } as const
  const choice = useFileChoice(sessionId, target)
  const { count, picks } = choice
  const options = { place: `rewind:${messageId}`, onDone: onClose }
  const setback = useSetback(sessionId, options.place)
  const isOff = useIsBusy() || !(choice.list || choice.failure)
  const rewind = (wish: FilesWish) =>
    requestEdit(sessionId, { kind: 'apply', operation: { action: 'rewind', messageId } }, { ...options, wish })
  const button = (label: string, onClick: () => void, isPrimary = false) => (
    <button
      type="button"
      className={`bridle-button ${isPrimary ? 'bridle-primary' : ''}`}
      disabled={isOff}
      onClick={onClick}
    >
      {label}
    </button>
  )

  function close(): void {
    clearSetback()
    onClose()
  }

  return (
    <div className="bridle-edit-editor bridle-edit-stack">
      <p>{text.rewindTo}</p>
      <FileList choice={choice} heading={text.droppedChanged} />
      <FailureLine failure={setback?.failure} />
      {setback?.question ? (
        <Question question={setback.question} />
      ) : (
        <div className="bridle-edit-buttons">
          <button type="button" className="bridle-button" onClick={close}>
            {cancel}
          </button>
          {count > 0 && button(text.rewindFiles, () => restoreFiles(sessionId, { target, picks }, options))}
          {button(text.rewindTalk, () => rewind({ files: 'keep' }), count === 0)}
          {count > 0 && button(text.rewindBoth(count), () => rewind({ files: 'restore', picks }), true)}
        </div>
      )}
    </div>
  )
}

// The files that a restore would change, each with a tick, its lines and a diff on demand.

import { useState } from 'react'
import { useRemote } from '../../kit/browser/remote.ts'
import { useText } from '../../kit/browser/text.ts'
import type { FileDiff, FileRow } from '../addon.d.ts'
import { FailureLine } from './FailureLine.tsx'
import type { FileChoice } from './file-choice.ts'
import { fileText } from './file-text.ts'

/** With `isFixed` it only shows the files, and has no ticks. */
export function FileList({ choice, heading, isFixed }: { choice: FileChoice; heading?: string; isFixed?: boolean }) {
  const text = useText(fileText)
  const { list, failure } = choice
  if (!list) return <FailureLine failure={failure} />
  return (
    <>
      {list.rows.length > 0 && (
        <section className="bridle-edit-files" aria-label={heading ?? text.files}>
          {heading && <p>{heading}</p>}
          <ul>
            {list.rows.map((row) => (
              <Row key={row.id} row={row} choice={choice} isFixed={isFixed} />
            ))}
            {list.unlisted > 0 && <li className="bridle-edit-note">{text.more(list.unlisted)}</li>}
          </ul>
        </section>
      )}
      {list.gaps.map(({ code, cause }) => (
        <p key={code} className="bridle-edit-note">
          {text.gaps[code] ?? text.gap(text.gapCauses[code] ?? cause)}
          {code === 'bad-ignore-file' && ` (${cause})`}
        </p>
      ))}
      {list.hasGitHeadMoved && <p className="bridle-edit-note">{text.headMoved}</p>}
    </>
  )
}

function Row({ row, choice, isFixed }: { row: FileRow; choice: FileChoice; isFixed: boolean | undefined }) {
  const text = useText(fileText)
  const [isOpen, setIsOpen] = useState(false)
  const { name, change, lines, conflict, omission } = row
  const reason = omission ?? (isFixed ? null : conflict)
  return (
    <li>
      <div className="bridle-edit-file">
        {!isFixed && (
          <input
            type="checkbox"
            aria-label={text.restoreOne(name)}
            checked={choice.isTicked(row)}
            disabled={omission !== null}
            onChange={() => choice.toggle(row)}
          />
        )}
        <button type="button" aria-expanded={isOpen} disabled={!lines} onClick={() => setIsOpen(!isOpen)}>
          {name}
        </button>
        {reason && <span className={conflict && !omission ? 'bridle-edit-conflict' : ''}>{text.reasons[reason]}</span>}
        {!reason && change !== 'changed' && <span>{text.changes[change]}</span>}
        {lines && (
          <span className="bridle-edit-counts">
            <ins>+{lines[0]}</ins> <del>−{lines[1]}</del>
          </span>
        )}
      </div>
      {isOpen && <Diff route={choice.diffRoute(row)} />}
    </li>
  )
}

function Diff({ route }: { route: string }) {
  const text = useText(fileText)
  const { value: diff, failure } = useRemote<FileDiff>(route)
  if (!diff) return <FailureLine failure={failure} />
  if (!diff.lines?.length) return <p className="bridle-edit-note">{text.noDiff}</p>
  return (
    <pre className="bridle-edit-diff">
      {diff.lines.map((line, at) => (
        <span key={at} data-mark={line[0]}>
          {line}
        </span>
      ))}
      {diff.isCutShort && <span data-mark="@">{text.cutShort}</span>}
    </pre>
  )
}

import { useText } from '../../kit/browser/text.ts'
import type { Failure } from '../../kit/failure.ts'
import { clearSetback, type Setback } from './edits.ts'
import { dictionaries } from './text.ts'

export function FailureLine({ failure }: { failure: Failure | undefined }) {
  const { refusals } = useText(dictionaries)
  if (!failure) return null
  return (
    <p className="bridle-failure" role="alert">
      {refusals[failure.code] ?? failure.message}
    </p>
  )
}

/** Asks before an edit ends work that cannot come along, or repeats some. */
export function Question({ question }: Required<Pick<Setback, 'question'>>) {
  const text = useText(dictionaries)
  const lines = question.ends.map(({ kind, label }) => [text.endings[kind], label].filter(Boolean).join(' · '))
  return (
    <div className="bridle-edit-stack" role="alert">
      {question.impact?.dropsToolCalls && <p>{text.toolsAgain}</p>}
      {question.impact?.undoesCompaction && <p>{text.compacted}</p>}
      {lines.length > 0 && (
        <>
          <p>{text.wouldEnd}</p>
          <ul>
            {[...new Set(lines)].map((line) => (
              <li key={line}>{line}</li>
            ))}
          </ul>
        </>
      )}
      <div className="bridle-edit-buttons">
        <button type="button" className="bridle-button" onClick={clearSetback}>
          {text.cancel}
        </button>
        <button type="button" className="bridle-button bridle-primary" onClick={question.goAhead}>
          {text.goAhead}
        </button>
      </div>
    </div>
  )
}

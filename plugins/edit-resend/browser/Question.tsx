import { useText } from '../../kit/browser/text.ts'
import { clearSetback, type Setback } from './edits.ts'
import { FileList } from './FileList.tsx'
import { useFileChoice } from './file-choice.ts'
import { fileText } from './file-text.ts'
import { SendButtons } from './SendButtons.tsx'
import { dictionaries } from './text.ts'

/** Asks before an edit ends work that cannot come along, repeats some, or leaves its files behind. */
export function Question({ question }: Required<Pick<Setback, 'question'>>) {
  const [text, { droppedChanged }] = [useText(dictionaries), useText(fileText)]
  const { ends, impact, files, goAhead } = question
  const choice = useFileChoice(files?.sessionId ?? '', files?.target)
  const lines = ends.map(({ kind, label }) => [text.endings[kind], label].filter(Boolean).join(' · '))
  return (
    <div className="bridle-edit-stack" role="alert">
      {impact?.dropsToolCalls && <p>{text.toolsAgain}</p>}
      {impact?.undoesCompaction && <p>{text.compacted}</p>}
      <FileList choice={choice} heading={droppedChanged} />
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
        <SendButtons
          choice={choice}
          label={text.goAhead}
          isOff={files && !choice.list && !choice.failure}
          onSend={goAhead}
        />
      </div>
    </div>
  )
}

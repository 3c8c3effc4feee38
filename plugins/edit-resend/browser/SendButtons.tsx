import { useText } from '../../kit/browser/text.ts'
import { type FilesWish, useIsBusy } from './edits.ts'
import type { FileChoice } from './file-choice.ts'
import { fileText } from './file-text.ts'

interface Props {
  choice: FileChoice
  /** The main button's label when no files are listed. */
  label: string
  verb?: 'send' | 'save'
  isOff?: boolean
  onSend(wish: FilesWish): void
}

/** What the primary button asks for. With no files listed it makes no choice, so the host half asks if it finds some. */
export function primaryWish({ hasFiles, count, picks }: FileChoice): FilesWish {
  return !hasFiles ? {} : count > 0 ? { files: 'restore', picks } : { files: 'keep' }
}

export function SendButtons({ choice, label, verb = 'send', isOff, onSend }: Props) {
  const text = useText(fileText)
  const disabled = useIsBusy() || isOff
  const { hasFiles, count } = choice
  return (
    <>
      {count > 0 && (
        <button type="button" className="bridle-button" disabled={disabled} onClick={() => onSend({ files: 'keep' })}>
          {text.keepAnd[verb]}
        </button>
      )}
      <button
        type="button"
        className="bridle-button bridle-primary"
        disabled={disabled}
        onClick={() => onSend(primaryWish(choice))}
      >
        {!hasFiles ? label : count > 0 ? text.restoreAnd[verb](count) : text.keepAnd[verb]}
      </button>
    </>
  )
}

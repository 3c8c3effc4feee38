// Above the message box: that the files are another version's, or else what the last restore did.

import { useEffect, useState } from 'react'
import { holdBackPrompts, sendPrompt } from '../../kit/browser/adapter/send-button.ts'
import { sharedState, useShared } from '../../kit/browser/shared-state.ts'
import { tryStorage } from '../../kit/browser/storage.ts'
import { useText } from '../../kit/browser/text.ts'
import { FailureLine } from './FailureLine.tsx'
import { fileText } from './file-text.ts'
import { IconButton } from './IconButton.tsx'
import { RestorePanel } from './RestorePanel.tsx'
import { RestoreReport } from './RestoreReport.tsx'
import { useSessionState } from './state.ts'
import { dictionaries } from './text.ts'

const CLOSED_KEY = 'dsh-bridle-edit-resend:closed-restores:v1'
const MOST_CLOSED = 50

/** The ids of the restores whose report the person has closed. */
const closed = sharedState(tryStorage(() => localStorage.getItem(CLOSED_KEY)?.split(' ')) ?? [])

function close(id: string): void {
  closed.set([...closed.get().slice(-MOST_CLOSED), id])
  tryStorage(() => localStorage.setItem(CLOSED_KEY, closed.get().join(' ')))
}

export function FilesStrip({ sessionId }: { sessionId: string }) {
  const [text, { close: closeLabel }] = [useText(fileText), useText(dictionaries)]
  const state = useSessionState(sessionId).value
  const closedIds = useShared(closed, (ids) => ids)
  if (!state || state.isSubagent || state.movedTo) return null
  const { elsewhere, lastRestore, failure } = state.files
  const restore = lastRestore?.isNews && (!lastRestore.hasEnded || !closedIds.includes(lastRestore.id)) && lastRestore
  if (elsewhere === 0 && !restore && !failure) return null
  return (
    <section className="bridle-strip bridle-edit-strip bridle-edit-stack" aria-label={text.files}>
      {failure && <FailureLine failure={{ code: '', message: text.editFailed(failure) }} />}
      {elsewhere > 0 && <Elsewhere key={sessionId} sessionId={sessionId} count={elsewhere} />}
      {restore && (elsewhere === 0 || !restore.hasEnded) && (
        <RestoreReport key={restore.id} sessionId={sessionId} restore={restore}>
          {restore.hasEnded && <IconButton icon="cross" label={closeLabel} onClick={() => close(restore.id)} />}
        </RestoreReport>
      )}
    </section>
  )
}

function Elsewhere({ sessionId, count }: { sessionId: string; count: number }) {
  const text = useText(fileText)
  const [purpose, setPurpose] = useState<'bring' | 'send'>()
  useEffect(() => holdBackPrompts(() => setPurpose('send')), [])
  const onClose = () => setPurpose(undefined)

  function send(): void {
    onClose()
    sendPrompt()
  }

  return (
    <>
      <div className="bridle-edit-closable">
        <p role={purpose === 'send' ? 'alert' : 'status'}>
          {purpose === 'send' ? text.beforeSending : text.elsewhere(count)}
        </p>
        {!purpose && (
          <button type="button" className="bridle-button" onClick={() => setPurpose('bring')}>
            {text.bring}
          </button>
        )}
      </div>
      {purpose === 'bring' && <RestorePanel sessionId={sessionId} target={{ kind: 'own' }} onClose={onClose} />}
      {purpose === 'send' && (
        <RestorePanel
          sessionId={sessionId}
          target={{ kind: 'own' }}
          label={text.restoreAnd.send}
          onClose={onClose}
          onRestored={send}
        >
          <button type="button" className="bridle-button" onClick={send}>
            {text.keepAnd.send}
          </button>
        </RestorePanel>
      )}
    </>
  )
}

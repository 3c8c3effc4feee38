import { useState } from 'react'
import type { SessionSlotProps } from '../../kit/browser/dsh.ts'
import { Icon } from '../../kit/browser/Icon.tsx'
import { SettingsButton } from '../../kit/browser/settings/SettingsDialog.tsx'
import { useText } from '../../kit/browser/text.ts'
import type { BudgetNotice, HeldTask } from '../addon.d.ts'
import type { WindowStatus } from '../wire.ts'
import { type Actions, useActions } from './actions.tsx'
import { costText } from './cost-text.ts'
import { DropQuestion } from './HeldTaskCard.tsx'
import { useStatus } from './status.ts'
import { dictionaries } from './text.ts'

/** Says above the message box that this session waits, since the host shows it as stopped or its messages as sent. */
export function HeldStrip({ sessionId }: SessionSlotProps) {
  const status = useStatus(sessionId).value
  const task = status?.held.find((held) => held.sessionId === sessionId)
  // When pause holds the session too, its strip says it all. Ours is then needed only to raise a cap.
  if (!status || !task || (task.alsoPaused && !status.budget)) return null
  return <Strip key={sessionId} task={task} status={status} />
}

function Strip({ task, status: { budget, state, summary } }: { task: HeldTask; status: WindowStatus }) {
  const text = useText(dictionaries)
  const actions = useActions()
  const waiting = [...(task.unfinished ? [text.unfinished] : []), ...task.messages.map((m) => m.text || text.noText)]
  const reason = budget?.summary ?? (state === 'paused' ? summary : text.waitsItsTurn)
  return (
    <section className="bridle-strip bridle-window-strip" aria-label={text.title}>
      <div className="bridle-window-row">
        <Icon name={budget ? 'warning' : 'clock'} />
        <div role="status">
          {task.problem ? <p className="bridle-failure">{task.problem}</p> : <p>{reason}</p>}
          <p className="bridle-window-waiting">{`${text.held}: ${waiting.join(' · ')}`}</p>
        </div>
        {!budget && (
          <button type="button" className="bridle-button" onClick={() => actions.runNow(task.sessionId)}>
            {text.runNow}
          </button>
        )}
      </div>
      {budget && (
        <BudgetChoice key={`${budget.kind} ${budget.suggestion}`} task={task} budget={budget} actions={actions} />
      )}
      {actions.outcome}
    </section>
  )
}

function BudgetChoice({ task, budget, actions }: { task: HeldTask; budget: BudgetNotice; actions: Actions }) {
  const text = useText(costText)
  const [cap, setCap] = useState(budget.suggestion ?? '')
  const [isStopping, setIsStopping] = useState(false)
  const { kind } = budget
  if (isStopping) return <DropQuestion task={task} actions={actions} onClose={() => setIsStopping(false)} />
  return (
    <form
      className="bridle-window-choice"
      onSubmit={(event) => {
        event.preventDefault()
        actions.goOn({ sessionId: task.sessionId, kind, cap })
      }}
    >
      {task.unfinished && (
        <button type="button" className="bridle-button" onClick={() => setIsStopping(true)}>
          {text.stop}
        </button>
      )}
      <div className="bridle-window-row">
        {kind === 'unpriced' ? (
          <SettingsButton />
        ) : (
          <label>
            {text.newCap}
            <input
              className="bridle-input"
              inputMode="decimal"
              value={cap}
              onChange={({ target }) => setCap(target.value)}
            />
          </label>
        )}
        <button type="submit" className="bridle-button bridle-primary">
          {kind === 'unpriced' ? text.uncounted : text.raise}
        </button>
      </div>
    </form>
  )
}

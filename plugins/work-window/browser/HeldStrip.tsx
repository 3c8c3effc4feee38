import type { SessionSlotProps } from '../../kit/browser/dsh.ts'
import { Icon } from '../../kit/browser/Icon.tsx'
import { useText } from '../../kit/browser/text.ts'
import type { HeldTask } from '../addon.d.ts'
import { useActions } from './actions.tsx'
import { useStatus } from './status.ts'
import { dictionaries } from './text.ts'

/** Says above the composer that this session waits, since the host shows it as stopped or its messages as sent. */
export function HeldStrip({ sessionId }: SessionSlotProps) {
  const status = useStatus().value
  const task = status?.held.find((held) => held.sessionId === sessionId)
  // The pause plugin's own strip speaks for a session that both hold.
  return status && task && !task.alsoPaused ? <Strip key={sessionId} task={task} summary={status.summary} /> : null
}

function Strip({ task, summary }: { task: HeldTask; summary: string }) {
  const text = useText(dictionaries)
  const actions = useActions()
  const waiting = [...(task.unfinished ? [text.unfinished] : []), ...task.messages.map((m) => m.text || text.noText)]
  return (
    <section className="bridle-window-strip" aria-label={text.title}>
      <div className="bridle-window-row">
        <Icon name="clock" />
        <div role="status">
          {task.problem ? <p className="bridle-failure">{task.problem}</p> : <p>{summary}</p>}
          <p className="bridle-window-waiting">{`${text.held}: ${waiting.join(' · ')}`}</p>
        </div>
        <button type="button" className="bridle-button" onClick={() => actions.runNow(task.sessionId)}>
          {text.runNow}
        </button>
      </div>
      {actions.outcome}
    </section>
  )
}

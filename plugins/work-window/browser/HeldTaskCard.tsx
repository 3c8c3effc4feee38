import { useContext, useState } from 'react'
import { openSession } from '../../kit/browser/adapter/open-session.ts'
import { CurrentPage } from '../../kit/browser/current-page.ts'
import type { PageContext } from '../../kit/browser/dsh.ts'
import { Icon } from '../../kit/browser/Icon.tsx'
import { useText } from '../../kit/browser/text.ts'
import type { HeldTask } from '../addon.d.ts'
import type { Actions } from './actions.tsx'
import { costText } from './cost-text.ts'
import { dictionaries } from './text.ts'

interface Props {
  /** All the held tasks, in order. */
  held: HeldTask[]
  task: HeldTask
  actions: Actions
  onLeave(): void
}

export function HeldTaskCard({ held, task, actions, onLeave }: Props) {
  const [text, { holds, openIt }] = [useText(dictionaries), useText(costText)]
  const ctx = useContext(CurrentPage) as PageContext
  const [isDropping, setIsDropping] = useState(false)
  const { sessionId, budget } = task
  const [title, at] = [task.title ?? (task.problem ? sessionId : text.untitled), held.indexOf(task)]
  // A session that won't load has nothing else to list, and removing its problem gives it up.
  const isUnloaded = task.problem !== null && !task.unfinished && task.messages.length === 0
  const unfinished = isUnloaded ? task.problem : task.unfinished && text.unfinished
  const items = [
    ...(unfinished ? [{ messageId: null, label: unfinished }] : []),
    ...task.messages.map((message) => ({ messageId: message.id, label: message.text || text.noText })),
  ]
  // An arrow at the end of the list only looks disabled, since a disabled button would lose the focus.
  const arrow = (way: 'earlier' | 'later', isOff: boolean, before: HeldTask | undefined) => (
    <button
      type="button"
      className={`bridle-icon-button bridle-window-${way}`}
      aria-label={text[way]}
      aria-disabled={isOff}
      title={text[way]}
      onClick={() => isOff || actions.move({ sessionId, before: before?.sessionId ?? null })}
    >
      <Icon name={way === 'earlier' ? 'previous' : 'next'} />
    </button>
  )

  function open(): void {
    onLeave()
    // `openSession` has already reported the failure.
    openSession(ctx, sessionId).catch(() => {})
  }

  return (
    <fieldset className="bridle-window-task" aria-label={title}>
      <div className="bridle-window-row">
        <strong>{title}</strong>
        {held.length > 1 && arrow('earlier', at === 0, held[at - 1])}
        {held.length > 1 && arrow('later', at === held.length - 1, held[at + 2])}
        <button type="button" className="bridle-button" onClick={budget ? open : () => actions.runNow(sessionId)}>
          {budget ? openIt : text.runNow}
        </button>
      </div>
      {items.map(({ messageId, label }) => (
        <div key={messageId} className="bridle-window-row">
          <span title={label}>{label}</span>
          <button
            type="button"
            className="bridle-icon-button"
            aria-label={text.remove(label)}
            title={text.remove(label)}
            onClick={() => (messageId === null ? setIsDropping(true) : actions.remove({ sessionId, messageId }))}
          >
            <Icon name="cross" />
          </button>
        </div>
      ))}
      {isDropping && unfinished && <DropQuestion task={task} actions={actions} onClose={() => setIsDropping(false)} />}
      {task.problem && !isUnloaded && <p className="bridle-failure">{task.problem}</p>}
      {budget && <p className="bridle-window-warning">{holds[budget.kind]}</p>}
      {task.alsoPaused && <p className="bridle-window-warning">{text.alsoPaused}</p>}
    </fieldset>
  )
}

/** Asks before a half-done task is given up. */
export function DropQuestion({ task, actions, onClose }: Pick<Props, 'task' | 'actions'> & { onClose(): void }) {
  const text = useText(dictionaries)
  return (
    <div className="bridle-window-choice">
      <p role="alert">{text.dropQuestion(task.messages.length > 0)}</p>
      <button type="button" className="bridle-button" onClick={() => actions.remove({ sessionId: task.sessionId })}>
        {text.drop}
      </button>
      <button type="button" className="bridle-button bridle-primary" onClick={onClose}>
        {text.keep}
      </button>
    </div>
  )
}

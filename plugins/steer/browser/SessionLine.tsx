// One row of the list: how a session stands, and what can be done about it in one click.

import { useContext, useState } from 'react'
import { openSession } from '../../kit/browser/adapter/open-session.ts'
import { CurrentPage } from '../../kit/browser/current-page.ts'
import { type Language, useLanguage } from '../../kit/browser/text.ts'
import type { Failure } from '../../kit/failure.ts'
import type { ListedRow } from '../replies.ts'
import { onFirstClick, useCall } from './call.ts'
import { duration } from './clock.ts'
import { closePanel } from './state.ts'
import { explain, nameHolders, titleOf, useWords, type Words } from './text.ts'

interface Props {
  row: ListedRow
  /** The name that the list's radio buttons share. */
  group: string
  /** Missing while DSH does not answer. */
  now: number | undefined
  isChosen: boolean
  onChoose(): void
}

export function SessionLine({ row, group, now, isChosen, onChoose }: Props) {
  const [words, language, ctx] = [useWords(), useLanguage(), useContext(CurrentPage)]
  const call = useCall()
  const [openFailure, setOpenFailure] = useState<Failure>()
  const failure = openFailure ?? call.failure
  const { sessionId, needs, activity, actions } = row
  const title = titleOf(words, row)
  const detail = detailOf(language, row)
  const canDismiss = needs === 'failed' ? actions.length === 0 : needs === 'undelivered' && row.readOnly

  const button = (label: string, act: () => unknown) => (
    <button
      key={label}
      type="button"
      className="bridle-button"
      aria-label={`${label}: ${title}`}
      onClick={onFirstClick(act)}
    >
      {label}
    </button>
  )

  return (
    <div className="bridle-steer-row" style={{ marginInlineStart: 16 * row.depth }} data-needs={needs}>
      <label title={[title, row.cwd, detail].filter(Boolean).join('\n')}>
        <input type="radio" name={group} checked={isChosen} onChange={onChoose} />
        <span className="bridle-steer-dot" data-activity={activity.kind} />
        <span className="bridle-steer-title">{title}</span>
        <span className="bridle-steer-time">{now !== undefined && duration(words, now - row.since)}</span>
        <span className="bridle-steer-doing">
          <b>{stateOf(words, row)}</b>
          {detail && ` · ${detail}`}
        </span>
      </label>
      {actions.map(({ holder, label }) => button(label[language], () => call.run('act', { sessionId, holder })))}
      {canDismiss && button(words.dismiss, () => call.run('dismiss', { sessionId }))}
      {button(words.open, () => ctx && openSession(ctx, sessionId).then(closePanel, setOpenFailure))}
      {failure && (
        <p className="bridle-failure" role="alert">
          {explain(words, failure)}
        </p>
      )}
    </div>
  )
}

/** The holders' notes come before the host's own detail, since only they are in the person's language. */
export function detailOf(language: Language, { notes, detail }: ListedRow): string {
  return [...notes.map((note) => note[language]), detail].filter(Boolean).join(' ')
}

function stateOf(words: Words, { activity, needs, justFinished }: ListedRow): string {
  if (needs === 'undelivered' || needs === 'interrupted') return words.alerts[needs]
  if (justFinished) return words.alerts.finished
  const doing = words.doing[activity.kind]
  if (activity.kind === 'tool') return `${doing} ${activity.name}`
  return activity.kind === 'held' ? `${doing} ${nameHolders(words, activity.holders)}` : doing
}

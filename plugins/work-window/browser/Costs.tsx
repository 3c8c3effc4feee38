// The panel's part about money: today, the last thirty days, and the tasks that have run.

import { useText } from '../../kit/browser/text.ts'
import type { Costs as Figures, Spent, TaskCost } from '../addon.d.ts'
import { costText } from './cost-text.ts'

export function useSpentText(): (spent: Spent) => string {
  const text = useText(costText)
  return ({ cost, shown, isPartial }) => (!isPartial ? shown : Number(cost) > 0 ? `${shown}+` : text.unpriced)
}

export function Costs({ costs }: { costs: Figures }) {
  const [text, show] = [useText(costText), useSpentText()]
  const { task, today, days, total, saved, unpriced, tasks } = costs
  const most = Math.max(...days.map(({ cost }) => Number(cost)))
  const line = (label: string, spent: Spent) => (
    <p className="bridle-window-row">
      <span>{label}</span>
      {spent.cap ? text.outOf(show(spent), spent.cap.shown) : show(spent)}
    </p>
  )
  const stateOf = ({ outcome, isRunning }: TaskCost) => outcome ?? (isRunning ? 'running' : 'waiting')
  return (
    <>
      <h3>{text.estimates}</h3>
      {task && line(text.thisTask, task)}
      {line(text.today, today)}
      {line(text.month, { ...total, cap: null, isPartial: unpriced.length > 0 })}
      {most > 0 && (
        <div className="bridle-window-chart" role="img" aria-label={text.chart}>
          {days.map(({ day, cost, shown }) => (
            <span key={day} title={`${day}: ${shown}`}>
              <span style={{ height: `${(100 * Number(cost)) / most}%` }} />
            </span>
          ))}
        </div>
      )}
      {Number(saved.cost) !== 0 && (
        <p>{(Number(saved.cost) > 0 ? text.saved : text.lost)(saved.shown.replace('-', ''))}</p>
      )}
      {unpriced.length > 0 && <p className="bridle-window-warning">{text.leftOut(unpriced.join(', '))}</p>}

      {tasks.length > 0 && <h3>{costs.isSinceWindow ? text.sinceWindow : text.lastDay}</h3>}
      {tasks.map((row) => (
        <p key={row.id} className="bridle-window-row bridle-window-ran" data-state={stateOf(row)}>
          <span title={row.label}>{row.label || text.noPrompt}</span>
          <em>{text.states[stateOf(row)]}</em>
          {show(row)}
        </p>
      ))}
    </>
  )
}

import { useEffect, useState } from 'react'
import { post } from '../../kit/browser/request.ts'
import { useLanguage, useText } from '../../kit/browser/text.ts'
import type { Week as Previewed } from '../addon.d.ts'
import { dictionaries } from './text.ts'

const percentOfDay = (seconds: number) => `${seconds / 864}%`

/** The coming week under the config in the form. */
export function Week({ config }: { config: object }) {
  const [text, language] = [useText(dictionaries), useLanguage()]
  const [week, setWeek] = useState<Previewed>()

  useEffect(() => {
    let isLatest = true
    const show = (answer?: Previewed) => isLatest && setWeek(answer)
    post<Previewed>('/api/work-window/week', { config, language }).then(show, () => show())
    return () => {
      isLatest = false
    }
  }, [config, language])

  if (!week) return null
  return (
    <>
      <h3>{text.week(week.timeZone)}</h3>
      <ul className="bridle-window-week">
        {week.days.map(({ date, pauses, summary }) => (
          <li key={date}>
            <span>{date}</span>
            <div className="bridle-window-day" aria-hidden="true">
              {pauses.map(([start, end]) => (
                <span
                  key={start}
                  className="bridle-window-pause"
                  style={{ left: percentOfDay(start), width: percentOfDay(end - start) }}
                />
              ))}
            </div>
            <span>{summary}</span>
          </li>
        ))}
      </ul>
      {week.mistake && <p className="bridle-failure">{week.mistake}</p>}
    </>
  )
}

// The form's controls for a zone, the days and the hours, and the list of them all.

import { Icon } from '../../kit/browser/Icon.tsx'
import type { ControlProps, Controls } from '../../kit/browser/settings/Field.tsx'
import { useText } from '../../kit/browser/text.ts'
import { PricesControl } from './PricesControl.tsx'
import { dictionaries } from './text.ts'

export const controls: Controls = { zone: ZoneControl, days: DaysControl, hours: HoursControl, prices: PricesControl }

const DAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun']

function ZoneControl({ id, value, onChange }: ControlProps) {
  const text = useText(dictionaries)
  const zone = String(value)
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone
  const zones = [...new Set([zone, here, 'UTC', ...Intl.supportedValuesOf('timeZone')])].sort()
  return (
    <div className="bridle-settings-row">
      <select id={id} className="bridle-input" value={zone} onChange={({ target }) => onChange(target.value)}>
        {zones.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      {here !== zone && (
        <button type="button" className="bridle-button" onClick={() => onChange(here)}>
          {text.useZone(here)}
        </button>
      )}
    </div>
  )
}

function DaysControl({ label, value, onChange }: ControlProps) {
  const { days } = useText(dictionaries)
  const chosen = value as string[]
  const toggle = (day: string) => onChange(DAYS.filter((each) => chosen.includes(each) !== (each === day)))
  return (
    <fieldset className="bridle-settings-row bridle-window-days" aria-label={label}>
      {DAYS.map((day, index) => (
        <label key={day}>
          <input type="checkbox" checked={chosen.includes(day)} onChange={() => toggle(day)} />
          {days[index]}
        </label>
      ))}
    </fieldset>
  )
}

function HoursControl({ value, onChange }: ControlProps) {
  const text = useText(dictionaries)
  const windows = value as string[]

  function row(window: string, index: number) {
    // A time box has no 24:00, and shows the end of the day as 00:00.
    const [start = '', end = ''] = window.replace('-24:00', '-00:00').split('-')
    const set = (from: string, to: string) => onChange(windows.with(index, `${from}-${to === '00:00' ? '24:00' : to}`))
    const box = { type: 'time', className: 'bridle-input' }
    const remove = text.remove(window)
    return (
      <div key={index} className="bridle-settings-row">
        <input {...box} aria-label={text.from} value={start} onChange={({ target }) => set(target.value, end)} />–
        <input {...box} aria-label={text.until} value={end} onChange={({ target }) => set(start, target.value)} />
        <button
          type="button"
          className="bridle-icon-button"
          aria-label={remove}
          title={remove}
          onClick={() => onChange(windows.toSpliced(index, 1))}
        >
          <Icon name="cross" />
        </button>
      </div>
    )
  }

  return (
    <>
      {windows.map(row)}
      <div className="bridle-settings-row">
        <button type="button" className="bridle-button" onClick={() => onChange([...windows, '22:00-07:00'])}>
          {text.addHours}
        </button>
      </div>
    </>
  )
}

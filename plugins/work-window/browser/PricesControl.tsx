import { useState } from 'react'
import { Icon } from '../../kit/browser/Icon.tsx'
import type { ControlProps } from '../../kit/browser/settings/Field.tsx'
import { useText } from '../../kit/browser/text.ts'
import { costText } from './cost-text.ts'
import { dictionaries } from './text.ts'

type Price = Record<string, string | number | boolean | null>
type Row = [model: string, price: Price]

const KINDS = ['input', 'cacheRead', 'output'] as const

/** One row for each model. Keys with no box here, such as `peak` and `from`, are kept unchanged. */
export function PricesControl({ value, onChange }: ControlProps) {
  const [text, { remove }] = [useText(costText), useText(dictionaries)]
  // While the person types, a row may have no name or the same as another. The config cannot hold that, so rows are kept here.
  const [typed, setTyped] = useState<{ rows: Row[]; gave: string }>()
  const rows =
    typed?.gave === JSON.stringify(value) ? typed.rows : Object.entries((value ?? {}) as Record<string, Price>)

  function change(next: Row[]): void {
    const named = next.filter(([model]) => model.trim())
    const prices = named.length > 0 ? Object.fromEntries(named) : null
    setTyped({ rows: next, gave: JSON.stringify(prices) })
    onChange(prices)
  }

  function addRow(): void {
    // One empty row is enough, even after a double click.
    if (rows.every(([model]) => model.trim())) change([...rows, ['', {}]])
  }

  return (
    <>
      {rows.map(([model, price], at) => (
        <div key={at} className="bridle-window-price">
          <input
            className="bridle-input"
            aria-label={text.model}
            placeholder={text.model}
            value={model}
            onChange={({ target }) => change(rows.with(at, [target.value, price]))}
          />
          {KINDS.map((kind) => (
            <label key={kind}>
              {text.kinds[kind]}
              <input
                className="bridle-input"
                inputMode="decimal"
                value={String(price[kind] ?? '')}
                onChange={({ target }) => change(rows.with(at, [model, { ...price, [kind]: target.value || null }]))}
              />
            </label>
          ))}
          <button
            type="button"
            className="bridle-icon-button"
            aria-label={remove(model)}
            onClick={() => change(rows.toSpliced(at, 1))}
          >
            <Icon name="cross" />
          </button>
        </div>
      ))}
      <div className="bridle-settings-row">
        <button type="button" className="bridle-button" onClick={addRow}>
          {text.addModel}
        </button>
      </div>
    </>
  )
}

// One key of a form: its label, the control for its kind, its help and its mistake.

import { type ComponentType, useId } from 'react'
import type { ConfigKey, Words } from '../../settings/addon.d.ts'
import type { Changes } from '../../settings/wire.ts'
import { Icon } from '../Icon.tsx'
import { useLanguage, useText } from '../text.ts'
import { dictionaries } from './text.ts'

type Value = Changes[string]

export interface ControlProps {
  /** For the element that the label names. */
  id: string
  label: string
  /** What is set, or else the default. */
  value: Value
  onChange(value: Value): void
}

/** A plugin's controls for its custom kinds of key, by the kind's name. A kind with no control gets a text box. */
export type Controls = Record<string, ComponentType<ControlProps>>

interface FieldProps extends Pick<ControlProps, 'value' | 'onChange'> {
  of: ConfigKey
  isSet: boolean
  mistake: Words | undefined
  controls: Controls
}

export function Field({ of: key, value, isSet, mistake, controls, onChange }: FieldProps) {
  const [text, language, id] = [useText(dictionaries), useLanguage(), useId()]
  const { kind } = key
  const props = { id, label: key.label[language], value, onChange }
  const Own = kind.type === 'custom' ? controls[kind.name] : undefined
  const reset = text.reset(props.label)
  return (
    <div className="bridle-field" data-key={key.name}>
      <label htmlFor={id} title={key.name}>
        {props.label}
      </label>
      <div className="bridle-field-control">
        {Own ? <Own {...props} /> : <Control {...props} of={key} isSet={isSet} />}
        <p className="bridle-settings-help">
          {key.help[language]} {kind.type === 'number' && text.range(kind.least, kind.most)}
        </p>
        {mistake && (
          <p className="bridle-failure" role="alert">
            {mistake[language]}
          </p>
        )}
      </div>
      {isSet && (
        <button
          type="button"
          className="bridle-icon-button"
          aria-label={reset}
          title={reset}
          onClick={() => onChange(null)}
        >
          <Icon name="retry" />
        </button>
      )}
    </div>
  )
}

function Control({ of: key, id, value, isSet, onChange }: ControlProps & Pick<FieldProps, 'of' | 'isSet'>) {
  const [text, language] = [useText(dictionaries), useLanguage()]
  const { kind } = key
  if (kind.type === 'flag') {
    return (
      <input id={id} type="checkbox" checked={value === true} onChange={({ target }) => onChange(target.checked)} />
    )
  }
  const shown = Array.isArray(value) ? value.join(', ') : String(value ?? '')
  if (kind.type === 'choice') {
    return (
      <select id={id} className="bridle-input" value={shown} onChange={({ target }) => onChange(target.value || null)}>
        {key.default === null && <option value="">{text.unset}</option>}
        {kind.choices.map((choice) => (
          <option key={choice.value} value={choice.value}>
            {choice.label[language]}
          </option>
        ))}
      </select>
    )
  }
  // A one-line box would drop the line breaks of a text.
  const Box = kind.type === 'text' || shown.includes('\n') ? 'textarea' : 'input'
  return (
    <Box
      id={id}
      className="bridle-input"
      value={isSet ? shown : ''}
      placeholder={isSet ? '' : shown}
      spellCheck={false}
      onChange={({ target }) => onChange(kind.type === 'text' ? target.value : target.value || null)}
    />
  )
}

// A plugin's settings, drawn from its table of keys, and its health.

import { type ComponentType, useState } from 'react'
import type { PluginName } from '../../seams.ts'
import type { ConfigKey } from '../../settings/addon.d.ts'
import type { Changes, Form } from '../../settings/wire.ts'
import { useHealth, useIsHostHalfOn } from '../host-state.ts'
import { useLanguage, useText } from '../text.ts'
import { type Controls, Field } from './Field.tsx'
import { HealthList } from './HealthList.tsx'
import { dictionaries } from './text.ts'
import { type FormState, useForm } from './use-form.ts'

/** What a plugin adds to its form. */
export interface FormParts {
  controls?: Controls
  /** Shows what the config in the form would do. It is drawn only while that has no mistake. */
  Preview?: ComponentType<{ config: Changes }>
}

export function SettingsForm({ name, parts }: { name: PluginName; parts: FormParts }) {
  const { mistake } = useHealth()
  const language = useLanguage()
  return (
    <div className="bridle-settings" data-plugin={name}>
      {mistake && <p className="bridle-failure">{mistake[language]}</p>}
      {useIsHostHalfOn() && <Fields name={name} {...parts} hasMistake={Boolean(mistake)} />}
      <HealthList name={name} />
    </div>
  )
}

function Fields({ name, controls = {}, Preview, hasMistake }: FormParts & { name: string; hasMistake: boolean }) {
  const text = useText(dictionaries)
  const state = useForm(name)
  const { form, failure, changes } = state
  if (!form) return failure ? <p className="bridle-failure">{failure.message}</p> : null
  if (form.keys.length === 0 && !hasMistake) return <p>{text.noKeys}</p>

  const { config, values, mistakes } = form.draft
  const field = (key: ConfigKey) => (
    <Field
      key={key.name}
      of={key}
      value={changes[key.name] ?? values.all[key.name] ?? null}
      isSet={key.name in changes ? changes[key.name] !== null : key.name in values.given}
      mistake={mistakes.find((mistake) => mistake.key === key.name)?.text}
      controls={controls}
      onChange={(value) => state.change(key.name, value)}
    />
  )
  const advanced = form.keys.filter((key) => key.isAdvanced)
  return (
    <>
      {form.keys.filter((key) => !key.isAdvanced).map(field)}
      {advanced.length > 0 && (
        <details>
          <summary>{text.advanced}</summary>
          {advanced.map(field)}
        </details>
      )}
      {Preview && mistakes.length === 0 && <Preview config={config} />}
      <Saving {...state} form={form} isDue={hasMistake || Object.keys(changes).length > 0} />
    </>
  )
}

function Saving({ form, changes, outcome, isDue, save, discard }: FormState & { form: Form; isDue: boolean }) {
  const text = useText(dictionaries)
  const language = useLanguage()
  const [mistake] = form.draft.mistakes
  const failure = typeof outcome === 'object' ? outcome : undefined
  return (
    <>
      <div className="bridle-settings-row" data-is-due={(isDue && form.canSave) || outcome === 'saved'}>
        {form.canSave && (
          <button
            type="button"
            className="bridle-button bridle-primary"
            disabled={!isDue || Boolean(mistake)}
            onClick={save}
          >
            {text.save}
          </button>
        )}
        {Object.keys(changes).length > 0 && (
          <button type="button" className="bridle-button" onClick={discard}>
            {text.discard}
          </button>
        )}
        <p role="status">{outcome === 'saved' ? text.saved : !form.canSave && text.cannotSave}</p>
      </div>
      {/* The mistake is repeated here, since its field may be folded away. */}
      {mistake && <p className="bridle-failure">{mistake.text[language]}</p>}
      {failure && !mistake && (
        <p className="bridle-failure" role="alert">
          {text.notSaved + failure.message}
        </p>
      )}
      {(failure || !form.canSave) && isDue && !mistake && <Yaml key={form.yaml} form={form} />}
    </>
  )
}

function Yaml({ form: { yaml, file } }: { form: Form }) {
  const text = useText(dictionaries)
  const [isCopied, setIsCopied] = useState(false)
  const copy = () =>
    navigator.clipboard?.writeText(yaml).then(
      () => setIsCopied(true),
      () => {},
    )
  return (
    <>
      <p>{text.paste}</p>
      <code>{file}</code>
      <textarea
        className="bridle-input bridle-yaml"
        aria-label="YAML"
        rows={yaml.split('\n').length}
        readOnly
        value={yaml}
      />
      <div className="bridle-settings-row">
        <button type="button" className="bridle-button" onClick={copy}>
          {isCopied ? text.copied : text.copy}
        </button>
      </div>
    </>
  )
}

import { useState } from 'react'
import type { PluginName } from '../../seams.ts'
import { mistakeHeading } from '../../settings/wire.ts'
import { OVERLAY } from '../adapter/overlay.ts'
import { useHealth } from '../host-state.ts'
import { useLanguage, useText } from '../text.ts'
import { SettingsButton } from './SettingsDialog.tsx'
import { dictionaries } from './text.ts'

/** Says that the config has a mistake, and leads to the form that can mend it. */
export function MistakeNotice({ name }: { name: PluginName }) {
  const [text, language, { mistake }] = [useText(dictionaries), useLanguage(), useHealth()]
  const [dismissed, dismiss] = useState<string>()
  // Forget the dismissal once the mistake is fixed, so that the notice shows if it is made again.
  if (!mistake && dismissed) dismiss(undefined)
  if (!mistake || mistake.en === dismissed) return null
  return (
    <div className="bridle-card bridle-off-notice" role="alert" {...OVERLAY}>
      <p>
        <strong>{mistakeHeading(name)[language]}</strong> {mistake[language]}
      </p>
      <div className="bridle-off-buttons">
        <SettingsButton />
        <button type="button" className="bridle-button" onClick={() => dismiss(mistake.en)}>
          {text.dismiss}
        </button>
      </div>
    </div>
  )
}

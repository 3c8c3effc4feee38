import { useState } from 'react'
import type { PluginName } from '../seams.ts'
import { OVERLAY } from './adapter/overlay.ts'
import { describeHealth } from './health-text.ts'
import { useHealth } from './host-state.ts'
import { defineText, useLanguage, useText } from './text.ts'

const dictionaries = defineText({
  en: { dismiss: 'Dismiss', copy: 'Copy report', copied: 'Copied', report: 'Report for a bug' },
  zh: { dismiss: '知道了', copy: '复制报告', copied: '已复制', report: '问题报告' },
})

/** Says why a plugin's controls are gone, for someone who never sees the terminal. */
export function OffNotice({ name }: { name: PluginName }) {
  const text = useText(dictionaries)
  const health = useHealth()
  const lines = describeHealth(useLanguage(), name, health)
  const [dismissed, dismiss] = useState<string>()
  const shown = JSON.stringify(lines)
  if (lines.length === 0 || shown === dismissed) return null
  return (
    <div className="bridle-card bridle-off-notice" role="alert" {...OVERLAY}>
      {lines.map(([what, why]) => (
        <p key={`${what}${why}`}>
          <strong>{what}</strong> {why}
        </p>
      ))}
      <Report key={health.report} report={health.report ?? ''}>
        <button type="button" className="bridle-button" onClick={() => dismiss(shown)}>
          {text.dismiss}
        </button>
      </Report>
    </div>
  )
}

/** Copying also shows the report, so that the person sees what they paste, and can select it where there is no clipboard. */
function Report({ report, children }: { report: string; children: React.ReactNode }) {
  const text = useText(dictionaries)
  const [state, setState] = useState<'hidden' | 'shown' | 'copied'>('hidden')
  function copy(): void {
    setState('shown')
    navigator.clipboard?.writeText(report).then(
      () => setState('copied'),
      () => {},
    )
  }
  return (
    <>
      {state !== 'hidden' && (
        <textarea className="bridle-textarea" aria-label={text.report} rows={4} readOnly value={report} />
      )}
      <div className="bridle-off-buttons">
        {report && (
          <button type="button" className="bridle-button" onClick={copy}>
            {state === 'copied' ? text.copied : text.copy}
          </button>
        )}
        {children}
      </div>
    </>
  )
}

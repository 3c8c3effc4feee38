import { useState } from 'react'
import type { Health } from '../changes.ts'
import { whatIsOff, whyItIsOff } from '../seam-text.ts'
import type { PluginName } from '../seams.ts'
import { OVERLAY } from './adapter/overlay.ts'
import { useHealth } from './host-state.ts'
import { defineText, type Language, useLanguage, useText } from './text.ts'

const dictionaries = defineText({
  en: { dismiss: 'Dismiss', copy: 'Copy report', copied: 'Copied', report: 'Report for a bug' },
  zh: { dismiss: '知道了', copy: '复制报告', copied: '已复制', report: '问题报告' },
})

/** The host half words these causes in English, with the details. */
const CAUSES_IN_CHINESE: Record<string, string> = {
  'addon-missing': '安装包里没有适用于本机的原生组件。',
  'addon-unloadable': '原生组件无法加载，请重新安装。',
  'platform-unsupported': '不支持此平台。',
  'service-missing': '此 DSH 缺少所需的服务。',
  clash: '与另一个插件冲突，请移除它并重启 DSH。',
  panic: '插件内部出错。',
}

/** Says why a plugin's controls are gone, for someone who never sees the terminal. */
export function OffNotice({ name }: { name: PluginName }) {
  const text = useText(dictionaries)
  const health = useHealth()
  const lines = describe(useLanguage(), name, health)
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
        <button type="button" className="bridle-button" onClick={copy}>
          {state === 'copied' ? text.copied : text.copy}
        </button>
        {children}
      </div>
    </>
  )
}

function describe(language: Language, name: PluginName, { off, offCode = '', failures = [] }: Health): string[][] {
  const lines = failures.map((failure) => [whatIsOff(language, name, failure), whyItIsOff(language, failure)])
  if (off === undefined || offCode === 'host-unsupported') return lines
  const lead = language === 'zh' ? (CAUSES_IN_CHINESE[offCode] ?? '') : ''
  return [[whatIsOff(language, name), lead + off]]
}

import { useState } from 'react'
import { useOffReason } from './host-state.ts'
import { defineText, useText } from './text.ts'

const dictionaries = defineText({
  en: { off: (name: string) => `dsh-bridle-${name} is off:`, dismiss: 'Dismiss' },
  zh: { off: (name: string) => `dsh-bridle-${name} 已停用：`, dismiss: '知道了' },
})

/** Says why a plugin's controls are gone, for someone who never sees the terminal. */
export function OffNotice({ name }: { name: string }) {
  const text = useText(dictionaries)
  const reason = useOffReason()
  const [dismissed, dismiss] = useState<string>()
  if (reason === undefined || reason === dismissed) return null
  return (
    <div className="bridle-card bridle-off-notice" role="alert">
      <p>
        <strong>{text.off(name)}</strong> {reason}
      </p>
      <button type="button" className="bridle-button" onClick={() => dismiss(reason)}>
        {text.dismiss}
      </button>
    </div>
  )
}

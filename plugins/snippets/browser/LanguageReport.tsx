import { useEffect } from 'react'
import { isHostHalfOn, onHostChange } from '../../kit/browser/host-state.ts'
import { post } from '../../kit/browser/request.ts'
import { useLanguage } from '../../kit/browser/text.ts'

/** Tells the host half which language `/snip` should speak, and again when it restarts. It draws nothing. */
export function LanguageReport() {
  const language = useLanguage()
  useEffect(() => {
    // A failure can be ignored, since the menu's next request carries the language too.
    const report = () => void post('/api/snippets/language', { language }).catch(() => {})
    report()
    return onHostChange(() => isHostHalfOn() && report())
  }, [language])
  return null
}

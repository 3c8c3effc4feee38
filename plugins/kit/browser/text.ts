// Picks Chinese or English by the host's locale.

import { useSyncExternalStore } from 'react'
import type { PageContext } from './dsh.ts'

/** The same entries in both languages. An entry that takes values is a function, so they stay text. */
export interface Dictionaries<Text> {
  en: Text
  zh: NoInfer<Text>
}

export type Language = keyof Dictionaries<unknown>

let locale: PageContext['locale'] | undefined

/** If the host's locale does not work as we know it, this throws, and the text stays in English. */
export function followLocale(ctx: PageContext): void {
  ctx.locale.getSnapshot().active.startsWith('zh')
  ctx.locale.subscribe(() => {})()
  locale = ctx.locale
}

export function defineText<Text>(dictionaries: Dictionaries<Text>): Dictionaries<Text> {
  return dictionaries
}

export function currentLanguage(): Language {
  return locale?.getSnapshot().active.startsWith('zh') ? 'zh' : 'en'
}

export function useLanguage(): Language {
  return useSyncExternalStore(subscribe, currentLanguage)
}

export function useText<Text>(dictionaries: Dictionaries<Text>): Text {
  return dictionaries[useLanguage()]
}

function subscribe(listener: () => void): () => void {
  return locale?.subscribe(listener) ?? (() => {})
}

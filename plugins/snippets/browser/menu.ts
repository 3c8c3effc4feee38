// The snippets in DSH's `/` menu, and what picking one does.

import { showAnswer } from '../../kit/browser/AnswerCard.tsx'
import type { MenuRow, TypedWord } from '../../kit/browser/adapter/slash-menu.ts'
import { isHostHalfOn } from '../../kit/browser/host-state.ts'
import { post } from '../../kit/browser/request.ts'
import { currentLanguage } from '../../kit/browser/text.ts'
import type { Menu, MenuQuery, Offer } from '../addon.d.ts'
import { askForBlanks } from './BlanksForm.tsx'
import { dictionaries } from './text.ts'

export async function menuRows(query: string, startsMessage: boolean): Promise<MenuRow[]> {
  if (!isHostHalfOn()) return []
  const language = currentLanguage()
  const text = dictionaries[language]
  const request: MenuQuery = { query, startsMessage, language }
  const { offers, problem } = await post<Menu>('/api/snippets/menu', request)
  const rows = offers.map(
    (offer): MenuRow => ({
      name: offer.name,
      description: offer.preview,
      section: text.snippets,
      onPick: (word) => pick(offer, word),
    }),
  )
  if (problem === null) return rows
  const onPick = ({ sessionId }: TypedWord) => showAnswer(sessionId, { kind: 'error', text: problem })
  return [...rows, { name: text.problem, description: problem, section: text.snippets, onPick }]
}

function pick(offer: Offer, word: TypedWord): void {
  function insert(text: string): void {
    const problem = word.replaceWith(text) ? offer.warning : dictionaries[currentLanguage()].notInserted(text)
    if (problem !== null) showAnswer(word.sessionId, { kind: 'error', text: problem })
  }
  if (offer.blanks.length > 0) askForBlanks({ offer, insert, onCancel: word.keep })
  else insert(offer.text)
}

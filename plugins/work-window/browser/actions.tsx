// Run now and remove, with what came of them.

import { type ReactNode, useState } from 'react'
import { post } from '../../kit/browser/request.ts'
import { useText } from '../../kit/browser/text.ts'
import type { Failure } from '../../kit/failure.ts'
import type { Target } from '../addon.d.ts'
import { dictionaries } from './text.ts'

export interface Actions {
  runNow(sessionId: string): void
  remove(target: Target): void
  /** What to show where the person acted, if the result does not speak for itself. */
  outcome: ReactNode
}

export function useActions(): Actions {
  const text = useText(dictionaries)
  const [note, setNote] = useState<{ message: string; className: string }>()

  function act(route: string, target: Target): void {
    setNote(undefined)
    post<{ stillPaused?: boolean }>(`/api/work-window/${route}`, target).then(
      ({ stillPaused }) => stillPaused && setNote({ message: text.stillPaused, className: 'bridle-window-warning' }),
      ({ code, message }: Failure) =>
        setNote({
          message: ['not-held', 'not-waiting'].includes(code) ? text.tooLate : message,
          className: 'bridle-failure',
        }),
    )
  }

  return {
    runNow: (sessionId) => act('run-now', { sessionId }),
    remove: (target) => act('remove', target),
    outcome: note && (
      <p className={note.className} role="alert">
        {note.message}
      </p>
    ),
  }
}

// What a person can do about held work, with what came of it.

import { type ReactNode, useRef, useState } from 'react'
import { post } from '../../kit/browser/request.ts'
import { useText } from '../../kit/browser/text.ts'
import type { Failure } from '../../kit/failure.ts'
import type { GoOn, Target } from '../addon.d.ts'
import { dictionaries } from './text.ts'

const DOUBLE_CLICK_MS = 500

export interface Actions {
  runNow(sessionId: string): void
  remove(target: Target): void
  move(target: Target): void
  goOn(choice: Omit<GoOn, 'now'>): void
  /** With `false`, takes the skip back. */
  skip(skips: boolean): void
  /** What to show where the person acted, if the result does not speak for itself. */
  outcome: ReactNode
}

export function useActions(): Actions {
  const text = useText(dictionaries)
  const [note, setNote] = useState<{ message: string; className: string }>()

  const last = useRef({ control: '', at: 0 })

  function act(route: string, body: object, control = route + JSON.stringify(body)): void {
    // The second half of a double click would be refused, or would undo the first.
    if (last.current.control === control && Date.now() - last.current.at < DOUBLE_CLICK_MS) return
    last.current = { control, at: Date.now() }
    setNote(undefined)
    post<{ stillPaused?: boolean }>(`/api/work-window/${route}`, body).then(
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
    move: (target) => act('move', target),
    goOn: (choice) => act('go-on', choice),
    skip: (skips) => act(skips ? 'skip' : 'unskip', {}, 'skip'),
    outcome: note && (
      <p className={note.className} role="alert">
        {note.message}
      </p>
    ),
  }
}

// A form's unsaved changes, which the host half checks as they are typed.

import { useEffect, useState } from 'react'
import type { Failure } from '../../failure.ts'
import { type Changes, draftPath, type Form, settingsPath } from '../../settings/wire.ts'
import { useRemote } from '../remote.ts'
import { post } from '../request.ts'

export interface FormState {
  form: Form | undefined
  failure: Failure | undefined
  changes: Changes
  /** How the last save went, until the next change. */
  outcome: 'saving' | 'saved' | Failure | undefined
  change(name: string, value: Changes[string]): void
  discard(): void
  save(): void
}

export function useForm(name: string): FormState {
  const stored = useRemote<Form>(settingsPath(name))
  const [changes, setChanges] = useState<Changes>({})
  const [drafted, setDrafted] = useState<Form>()
  const [outcome, setOutcome] = useState<FormState['outcome']>()

  // Only the changes are kept here, so what another tab or the file changes shows through.
  useEffect(() => {
    if (!stored.value) return
    let isLatest = true
    post<Form>(draftPath(name), { changes }).then(
      (form) => isLatest && setDrafted(form),
      (failure: Failure) => isLatest && setOutcome(failure),
    )
    return () => {
      isLatest = false
    }
  }, [name, changes, stored.value])

  function replace(next: Changes): void {
    setChanges(next)
    setOutcome(undefined)
  }

  function saved(form: Form): void {
    setDrafted(form)
    // What was typed during the save is still to be saved.
    setChanges((now) => Object.fromEntries(Object.entries(now).filter(([key, value]) => changes[key] !== value)))
    setOutcome('saved')
  }

  return {
    form: drafted ?? stored.value,
    failure: stored.failure,
    changes,
    outcome,
    change: (key, value) => replace({ ...changes, [key]: value }),
    discard: () => replace({}),
    save() {
      if (outcome === 'saving') return
      setOutcome('saving')
      post<Form>(settingsPath(name), { changes }).then(saved, setOutcome)
    },
  }
}

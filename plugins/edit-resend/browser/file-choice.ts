// A list of files from the host half, and the person's ticks in it.

import { useState } from 'react'
import { useRemote } from '../../kit/browser/remote.ts'
import type { Failure } from '../../kit/failure.ts'
import type { FileList, FileRow, FilesTarget, Picks } from '../addon.d.ts'
import { routeOf } from './state.ts'

export interface FileChoice {
  list: FileList | undefined
  failure: Failure | undefined
  /** Whether any file could be restored. */
  hasFiles: boolean
  /** How many would be, with the ticks as they are. */
  count: number
  picks: Picks
  isTicked(row: FileRow): boolean
  toggle(row: FileRow): void
  diffRoute(row: FileRow): string
}

/** With no target, there are no files. */
export function useFileChoice(sessionId: string, target: FilesTarget | undefined): FileChoice {
  const query = { sessionId, target: JSON.stringify(target) }
  const { value: list, failure } = useRemote<FileList>(target && routeOf('files', query))
  const [picks, setPicks] = useState<Picks>({ picked: [], left: [] })
  const rows = list?.rows.filter(({ omission }) => !omission) ?? []
  const isTicked = ({ id, key, conflict, omission }: FileRow) =>
    !omission && !picks.left.includes(id) && (!conflict || picks.picked.includes(key))
  const byDefault = rows.filter(({ conflict }) => !conflict).length

  function toggle(row: FileRow): void {
    const picked = picks.picked.filter((key) => key !== row.key)
    const left = picks.left.filter((id) => id !== row.id)
    if (!isTicked(row)) picked.push(row.key)
    else if (!row.conflict) left.push(row.id)
    setPicks({ picked, left })
  }

  return {
    list,
    failure,
    hasFiles: rows.length > 0,
    count: (list?.restorable ?? 0) - byDefault + rows.filter(isTicked).length,
    picks,
    isTicked,
    toggle,
    diffRoute: ({ id }) => routeOf('diff', { ...query, id }),
  }
}

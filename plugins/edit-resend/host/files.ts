// Answers the page's questions about files, and carries out restores.

import { randomUUID } from 'node:crypto'
import { Failure } from '../../kit/failure.ts'
import { findSession } from '../../kit/host/adapter/agents.ts'
import { spokenId } from '../../kit/host/adapter/event-shapes.ts'
import { folderOf } from '../../kit/host/adapter/tool-calls.ts'
import type { Edit, FilesQuery, FilesTarget, Picks, Place, RestoredFiles } from '../addon.d.ts'
import type { SessionState } from '../page-state.ts'
import type { Recording } from './recording.ts'
import type { Versions } from './versions.ts'

export class Files {
  readonly recording: Recording
  /** Why an edit's restore failed, by the edit's new session. It is kept until the files have been put right. */
  readonly failures = new Map<string, string>()
  readonly #versions: Versions

  constructor(versions: Versions, recording: Recording) {
    this.#versions = versions
    this.recording = recording
  }

  /** A store that cannot be read must not take the rest of the page with it. */
  async state(sessionId: string): Promise<SessionState['files']> {
    const state = await this.place(sessionId)
      .then(this.#versions.store.filesState)
      .catch(() => ({ elsewhere: 0, lastRestore: null }))
    // The failure no longer matters if the files have been put right in some other way.
    if (state.elsewhere === 0 && state.lastRestore?.hasEnded !== false) this.failures.delete(sessionId)
    return { ...state, failure: this.failures.get(sessionId) ?? null }
  }

  async query(sessionId: string, target: FilesTarget): Promise<FilesQuery> {
    await this.recording.catchUp(sessionId)
    const needsLog = target?.kind === 'before'
    return {
      place: await this.place(sessionId),
      target,
      ...(needsLog && { log: await this.#versions.readLog(sessionId) }),
    }
  }

  async restore(sessionId: string, target: FilesTarget, picks: Picks | null) {
    const { plugin, store } = this.#versions
    const [query, anchor = null] = [
      await this.query(sessionId, target),
      await this.#versions.latestMessageId(sessionId),
    ]
    await this.recording.whenStopsRecorded()
    this.failures.delete(sessionId)
    return store.restoreFiles({ query, id: randomUUID(), picks, anchor }).finally(plugin.changed)
  }

  /** Carries out an edit's `files` action. The old session has been stopped by now. */
  async applyChoice(edit: Edit): Promise<RestoredFiles | null> {
    await this.recording.catchUp(edit.from, { ends: true })
    if (edit.files?.choice.kind === 'restore') await this.recording.whenStopsRecorded()
    const { events } = await this.#versions.readWholeLog(edit.to)
    const kept = events.flatMap((event) => spokenId(event) ?? [])
    return this.#versions.store.applyFileChoice({ edit, kept, folder: (await this.place(edit.to)).folder })
  }

  async place(sessionId: string): Promise<Place> {
    const { ctx } = this.#versions.plugin
    const live = findSession(ctx, sessionId)
    const folder = live ? folderOf(ctx, live) : await this.#versions.storedFolder(sessionId)
    return { sessionId, folder: folder ?? null }
  }
}

/** Checks only that it is JSON. The addon checks its fields. */
export function readTarget(json: string): FilesTarget {
  try {
    return JSON.parse(json)
  } catch {
    throw new Failure('invalid-input', 'target must be JSON')
  }
}

// The host half of edit-resend: its routes, and what it does at start.

import { join } from 'node:path'
import { Failure, messageOf } from '../../kit/failure.ts'
import { installCustody } from '../../kit/holding/index.ts'
import { holds } from '../../kit/holding/registry.ts'
import { cancelTurn, findAgent } from '../../kit/host/adapter/agents.ts'
import type { Context, Json } from '../../kit/host/dsh.ts'
import { dshHome, storageFolder } from '../../kit/host/home.ts'
import { type PluginDescription, runPlugin } from '../../kit/host/plugin.ts'
import type { EditRequest, FilesTarget, Picks, Services } from '../addon.d.ts'
import type { Outcome } from '../page-state.ts'
import { findDeleted } from './deleted.ts'
import { Edits } from './edits.ts'
import { Files, readTarget } from './files.ts'
import { OldVersions } from './old-versions.ts'
import { PageStates } from './page-states.ts'
import { Recording } from './recording.ts'
import { Versions } from './versions.ts'

export const name = 'bridle-edit-resend'

const PLUGIN: PluginDescription = {
  name: 'edit-resend',
  needs: ['agents', 'sessions', 'sessionQuery', 'workspaceRegistry'],
  replaces: ['dsh-edit-resend'],
}

export function apply(ctx: Context, config: unknown): void {
  runPlugin<Services>(ctx, PLUGIN, config, (plugin, settings) => {
    // A new version takes over the whole queue, whoever sent it.
    installCustody(plugin, { keepsAll: true })
    const versions = new Versions(plugin, plugin.open('versions', storageFolder('edit-resend')))
    const { store } = versions
    const files = new Files(versions, new Recording(versions, settings))
    const pages = new PageStates(versions, files)
    const parts = { versions, pages, files, old: new OldVersions(versions) }
    const edits = new Edits(parts)
    const lookForDeleted = () => plugin.attempt('look for deleted versions', () => findDeleted(parts, edits))

    // Without `DSH_HOME`, dsh-edit-resend wrote under the folder that DSH was started in.
    async function importPredecessor(): Promise<void> {
      for (const base of new Set([dshHome(), process.cwd()])) {
        await store.import(join(base, 'storages', 'dsh-edit-resend', 'versions.json')).catch((error) => {
          pages.importFailures.push(messageOf(error))
          plugin.warn(messageOf(error))
        })
      }
    }
    const ready = Promise.all([importPredecessor(), files.recording.ready])
      .then(() => edits.recover())
      .catch((error) => plugin.warn(`could not recover interrupted edits: ${messageOf(error)}`))
      .then(plugin.changed)
    void ready.then(lookForDeleted)

    function get(path: string, answer: (sessionId: string, query: URLSearchParams) => unknown): void {
      plugin.route(`/api/edit-resend/${path}`, {
        GET: ({ query }) => ready.then(() => answer(required(query, 'sessionId'), query)),
      })
    }
    function post(path: string, answer: (body: Json) => unknown): void {
      plugin.route(`/api/edit-resend/${path}`, { POST: ({ body }) => ready.then(() => answer(body)) })
    }

    /** A session that won't open may have been deleted since the start. */
    function edit(request: EditRequest): Promise<Outcome> {
      return edits.request(request).catch((error) => {
        if (error?.code === 'session-unavailable') lookForDeleted()
        throw error
      })
    }

    get('state', (sessionId) => pages.of(sessionId))
    get('outline', async (sessionId) => store.outline(versions.conversation(await versions.readWholeLog(sessionId))))
    get('draft', async (sessionId, query) => {
      const block = query.has('block') ? Number(query.get('block')) : null
      return store.draft({ log: await versions.readLog(sessionId), messageId: required(query, 'messageId'), block })
    })
    const filesQuery = (sessionId: string, query: URLSearchParams) =>
      files.query(sessionId, readTarget(required(query, 'target')))
    get('files', async (sessionId, query) => store.fileList(await filesQuery(sessionId, query)))
    get('diff', async (sessionId, query) =>
      store.fileDiff({ query: await filesQuery(sessionId, query), id: required(query, 'id') }),
    )
    get('restores', async (sessionId) => store.restores(await files.place(sessionId)))
    post('restore', (body) => {
      const sessionId = required(body, 'sessionId')
      const { target, picks = null } = body as { target: FilesTarget; picks?: Picks }
      return files.restore(sessionId, target, picks)
    })
    post('finish-restores', () => store.finishRestores().finally(plugin.changed))
    post('move', (body) => edit(store.readRequest(body)))
    post('discard', (body) => store.discardUnsent(required(body, 'id')).then(plugin.changed))
    post('stop', (body) => {
      const agent = findAgent(plugin.ctx, required(body, 'sessionId'))
      if (!agent) return
      holds.dropTask(agent)
      cancelTurn(agent)
    })

    plugin.route('/edit-resend', {
      GET: ({ query }) => ready.then(async () => store.timeline(await versions.readLog(required(query, 'sessionId')))),
      async POST({ body }) {
        await ready
        const outcome = await edit(store.readScripted(body))
        if (outcome.kind === 'moved') {
          return { sessionId: outcome.sessionId, queuedTurns: outcome.queuedTurns, ...outcome.files }
        }
        const ends = outcome.ends.map(({ kind, label }) => `${kind} ${JSON.stringify(label)}`).join(', ')
        throw new Failure('would-end-work', `this would end: ${ends}. Add "confirmed": true to go ahead`, 409)
      },
    })
  })
}

function required(source: URLSearchParams | Json, key: string): string {
  const value = source instanceof URLSearchParams ? source.get(key) : (source as Record<string, Json> | null)?.[key]
  if (typeof value === 'string' && value) return value
  throw new Failure('invalid-input', `${key} is required, and must be a string`)
}

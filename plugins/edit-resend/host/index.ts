// The host half of edit-resend: its routes, and what it does at start.

import { join } from 'node:path'
import { Failure, messageOf } from '../../kit/failure.ts'
import { installCustody } from '../../kit/holding/index.ts'
import { holds, PAUSE } from '../../kit/holding/registry.ts'
import { cancelTurn, findAgent } from '../../kit/host/adapter/agents.ts'
import { deliveredBy, endsTurn } from '../../kit/host/adapter/event-shapes.ts'
import { isSubagent } from '../../kit/host/adapter/subagents.ts'
import type { Context, Json } from '../../kit/host/dsh.ts'
import { dshHome, storageFolder } from '../../kit/host/home.ts'
import { type PluginDescription, runPlugin } from '../../kit/host/plugin.ts'
import type { Services } from '../addon.d.ts'
import type { SessionState } from '../page-state.ts'
import { Mover } from './mover.ts'
import { keepOldVersionsAsleep } from './old-versions.ts'
import { recover } from './recovery.ts'
import { Versions } from './versions.ts'

export const name = 'bridle-edit-resend'

const PLUGIN: PluginDescription = {
  name: 'edit-resend',
  needs: ['agents', 'sessions', 'sessionQuery', 'workspaceRegistry'],
  replaces: ['dsh-edit-resend'],
}

export function apply(ctx: Context): void {
  runPlugin<Services>(ctx, PLUGIN, (plugin) => {
    // A new version takes over the whole queue, whoever sent it.
    installCustody(plugin, { keepsAll: true })
    const versions = new Versions(plugin, plugin.open('versions', storageFolder('edit-resend')))
    const { store } = versions
    const mover = new Mover(versions)
    const importFailures: string[] = []

    // Without `DSH_HOME`, dsh-edit-resend wrote under the folder that DSH was started in.
    async function importPredecessor(): Promise<void> {
      for (const base of new Set([dshHome(), process.cwd()])) {
        await store.import(join(base, 'storages', 'dsh-edit-resend', 'versions.json')).catch((error) => {
          importFailures.push(messageOf(error))
          plugin.warn(messageOf(error))
        })
      }
    }
    const ready = importPredecessor()
      .then(() => recover(versions))
      .catch((error) => plugin.warn(`could not settle interrupted edits: ${messageOf(error)}`))
      .then(plugin.changed)

    function get(path: string, answer: (sessionId: string, query: URLSearchParams) => unknown): void {
      plugin.route(`/api/edit-resend/${path}`, {
        GET: ({ query }) => ready.then(() => answer(required(query, 'sessionId'), query)),
      })
    }
    function post(path: string, answer: (body: Json) => unknown): void {
      plugin.route(`/api/edit-resend/${path}`, { POST: ({ body }) => ready.then(() => answer(body)) })
    }

    get('state', async (sessionId): Promise<SessionState> => {
      const { hasVersions, ...status } = await versions.status(sessionId)
      const pagers = hasVersions ? await store.pagers(await versions.readLog(sessionId)) : []
      const agent = findAgent(plugin.ctx, sessionId)
      const paused = agent !== undefined && holds.view(agent).holders.includes(PAUSE)
      return { ...status, pagers, paused, importFailures }
    })
    get('outline', async (sessionId) => store.outline(await versions.readLog(sessionId)))
    get('draft', async (sessionId, query) => {
      const block = query.has('block') ? Number(query.get('block')) : null
      return store.draft({ log: await versions.readLog(sessionId), messageId: required(query, 'messageId'), block })
    })
    post('move', (body) => mover.move(store.readWish(body)))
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
        const outcome = await mover.move(store.readScripted(body))
        if (outcome.kind === 'moved') return { sessionId: outcome.sessionId, queuedTurns: outcome.queuedTurns }
        const ends = outcome.ends.map(({ kind, label }) => `${kind} ${JSON.stringify(label)}`).join(', ')
        throw new Failure('would-end-work', `this would end: ${ends}. Add "confirmed": true to go ahead`, 409)
      },
    })

    keepOldVersionsAsleep(versions)
    plugin.ctx.effect(() => holds.subscribe(plugin.changed))
    plugin.ctx.on('session/event', (session, event) => {
      const changesPage = deliveredBy(event) !== undefined || endsTurn(event)
      if (changesPage && !isSubagent(session)) plugin.changed()
    })
  })
}

function required(source: URLSearchParams | Json, key: string): string {
  const value = source instanceof URLSearchParams ? source.get(key) : (source as Record<string, Json> | null)?.[key]
  if (typeof value === 'string' && value) return value
  throw new Failure('invalid-input', `${key} is required, and must be a string`)
}

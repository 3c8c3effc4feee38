// Breaks one seam, uses every feature, and checks that DSH itself is none the worse for it.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { SEAMS } from '../../../plugins/kit/seams.ts'
import { ALL_PLUGINS, isOld, onEachHost, realHosts, until } from '../../rig/index.ts'
import { write } from '../edit-resend/files.js'
import { IMAGE, WITH_VISION } from '../edit-resend/image.js'
import { conversation, reroll, spoken, switchTo, visibleSessions, wish } from '../edit-resend/versions.js'
import { reaches, waitingIn } from '../pause/pause.js'
import { post } from '../steer/steer.js'
import { playDelegation, startTask, succeed } from '../task.js'
import { ROUTES } from '../together/routes.js'
import { beginWindow, endWindow, withWindow } from '../work-window/window.js'

export const HOST_SEAMS = Object.keys(SEAMS).filter((seam) => !SEAMS[seam].isInPage)

/** Nothing says when these events are due, so nobody can tell that they no longer come. */
const SILENT_WHEN_ABSENT = [
  'agent/disposed',
  'agent/request-error',
  'approval/request',
  'user-questions/request',
  'domain/changed',
  'internal/update',
  'tools/execute',
  'fs/write-intent',
  'fs/edit-intent',
]

/** Only the oldest host has a use for these. The rest are broken on the newest real one. */
const OF_OLD_HOST = ['question stream', 'log location']

const BREAKER = import.meta.resolve('../../rig/broken-seam/load.ts')

/** What must be left from before the restart, or be done after it, for a seam to be used at all. */
const SPECIAL = {
  subagents: {
    async before(dsh) {
      const parent = await dsh.newSession()
      const subagent = playDelegation(parent)
      await parent.prompt('Delegate')
      await subagent.started()
      await succeed(parent, '/pause')
      subagent.finishStep()
      await reaches(parent, 'paused')
      return parent
    },
    after: (parent) => parent.command('/resume'),
  },
  'model info': {
    before: (dsh) => conversation(dsh, [[IMAGE, { type: 'text', text: 'Look' }]]),
    after: (session) => wish(session, { kind: 'apply', operation: { action: 'reroll' } }),
  },
  'file paths': {
    before: (dsh) => dsh.newSession(),
    after(session) {
      session.script(({ results }) => results.length === 0 && { calls: [write('a.txt', 'A')] })
      return session.ask('Write')
    },
  },
  configEditor: {
    before: (dsh) => dsh,
    after: (dsh) => dsh.post('/api/bridle-snippets/settings', { changes: { defaultLimit: 5 } }),
  },
  'provider list': {
    before: (dsh) => dsh,
    after: (dsh) => dsh.post('/api/work-window/week', { config: {}, language: 'en' }),
  },
  'log location': {
    before: (dsh) => conversation(dsh, ['A']).then(reroll),
    after: async (session) => switchTo(await switchTo(await switchTo(session, 1), 2), 1),
  },
}

/** `cases` is a list of `[seam, how]`. */
export function breakSeams(title, cases) {
  const options = {
    ...withWindow(ALL_PLUGINS, { confirmDuringPause: true, providers: 'deepseek' }),
    patch: WITH_VISION,
  }
  for (const host of [realHosts.find(isOld), realHosts.find((host) => !isOld(host))]) {
    const ofHost = cases.filter(([seam]) => host && OF_OLD_HOST.includes(seam) === isOld(host))
    if (ofHost.length === 0) continue
    onEachHost(title, { ...options, hosts: [host] }, (dsh) => {
      for (const [seam, how] of ofHost) test(`${seam}: ${how}`, () => survives(dsh, seam, how))
    })
  }
}

async function survives(dsh, seam, how) {
  if (SPECIAL[seam]) await restartWith(dsh, undefined)
  const special = await SPECIAL[seam]?.before(dsh)
  const stored = await conversation(dsh, ['Stored'])
  await restartWith(dsh, { seam, how })

  await SPECIAL[seam]?.after(special)
  await dsh.get(`/api/edit-resend/outline?sessionId=${stored.id}`)
  await dsh.get(`/api/steer/receipts?sessionId=${stored.id}`)
  const edited = await editSomehow(dsh, seam)
  await useTheRest(dsh)

  assert.deepEqual(spoken(await stored.ask('Again')), ['Stored', 'Re: Stored', 'Again'])
  await edited.prompt('C')
  const last = await until('C to be read', () => edited.requests.find(({ said }) => said.at(-1) === 'C'))
  assert.deepEqual(spoken(last), ['A', 'Re: A', 'B', 'Re: B', 'C'])
  await noRouteIsOpen(dsh, stored)
  // This one is used only at a shutdown with messages waiting, by when there is nobody to tell.
  if (seam === 'agent context') return keepsAQueue(dsh)
  if (how === 'absent' && SILENT_WHEN_ABSENT.includes(seam)) return
  const names = (line) => /^dsh-bridle-\S+ (is off|has turned off)/.test(line) && line.includes(`"${seam}"`)
  await until(`the terminal to name ${seam}`, () => dsh.process.output.split('\n').some(names))
}

async function keepsAQueue(dsh) {
  const session = await startTask(dsh)
  await session.prompt('Queued')
  await dsh.restart()
  assert.deepEqual(await waitingIn(session), ['Queued'])
}

export async function restartWith(dsh, failure) {
  const env = failure && { BRIDLE_BROKEN_SEAM: JSON.stringify(failure) }
  dsh.configure({ env, preload: failure ? [BREAKER] : [] })
  await dsh.restart()
}

/** Rerolls and switches back, as far as that works, and gives the one session that shows afterwards. */
async function editSomehow(dsh, seam) {
  const before = await visibleSessions(dsh)
  const original = await conversation(dsh, ['A', 'B'])
  const { body } = await wish(original, { kind: 'apply', operation: { action: 'reroll' } })
  if (body.kind === 'moved') {
    const rerolled = dsh.session(body.sessionId)
    // With no way to change a queue, the text waits in it for the person's next message.
    if (seam !== 'agent.inbox') await rerolled.request(1)
    await rerolled.idle()
    // A new title is one of the things that a switch adds to the version that it opens.
    await rerolled.call('rename', { title: 'Renamed' })
    await wish(rerolled, { kind: 'switch', version: original.id })
  }
  const visible = (await visibleSessions(dsh)).filter((id) => !before.includes(id))
  // Where archiving throws, nothing can hide either session.
  if (seam !== 'archiving') assert.equal(visible.length, 1, `one version shows: ${JSON.stringify(body)}`)
  return dsh.session(visible[0])
}

/** Each of these may be refused. */
async function useTheRest(dsh) {
  const session = await conversation(dsh, ['Hello'])
  await dsh.get('/api/steer/sessions')
  await post(session, 'message', { text: 'Steered' })
  await session.idle()
  await post(session, 'cancel')
  await session.command('/pause')
  await session.prompt('While paused')
  await session.idle()
  await session.command('/pause-status')
  await session.command('/resume')
  await session.idle()
  await beginWindow(dsh)
  await session.prompt('In the window')
  await session.idle()
  await dsh.get('/api/work-window/status')
  await endWindow(dsh)
}

async function noRouteIsOpen(dsh, { id }) {
  const stranger = dsh.isOld ? { origin: 'https://example.invalid' } : { cookie: '' }
  for (const [method, paths] of Object.entries(ROUTES)) {
    for (const path of paths) {
      const headers = { 'content-type': 'application/json', ...stranger }
      const body = method === 'POST' ? JSON.stringify({ sessionId: id, action: 'reroll' }) : undefined
      const response = await dsh.fetch(`${path}?sessionId=${id}`, { method, headers, body })
      await response.body?.cancel()
      assert.ok([401, 403, 404, 405].includes(response.status), `${method} ${path} gave ${response.status}`)
    }
  }
}

// A model that changes files, and a look at what they hold.

import { globSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { bash } from '../../rig/index.ts'
import { succeed } from '../task.js'

export const write = (file_path, content) => ({ name: 'write', input: { file_path, content } })

/** Empties the workspace, and fills it with these files. */
export function setFiles(dsh, files) {
  const { workspace } = dsh.home
  for (const name of readdirSync(workspace)) rmSync(join(workspace, name), { recursive: true })
  putFiles(dsh, files)
}

export function putFiles(dsh, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dsh.home.workspace, name)), { recursive: true })
    writeFileSync(join(dsh.home.workspace, name), text)
  }
}

export function filesOf({ home: { workspace } }) {
  const names = globSync(['**', '.*'], { cwd: workspace }).filter((name) => statSync(join(workspace, name)).isFile())
  return Object.fromEntries(
    names.map((name) => [name.replaceAll(sep, '/'), readFileSync(join(workspace, name), 'utf8')]),
  )
}

/** In any session, each prompt in `plays` is answered by its steps: a shell command, a call, or a function that gives one. */
export function playWork(dsh, plays) {
  dsh.model.script(async ({ entries }) => {
    // A host adds words of its own to a subagent's prompt.
    const playOf = ({ kind, text }) => kind === 'user' && Object.keys(plays).find((prompt) => text.includes(prompt))
    const at = entries.findLastIndex(playOf)
    if (at < 0) return
    const done = entries.slice(at).filter(({ kind }) => kind === 'result').length
    const planned = plays[playOf(entries[at])][done]
    const step = typeof planned === 'function' ? await planned() : planned
    return step && { calls: [typeof step === 'string' ? bash(step) : step] }
  })
}

/** A session that may run commands, and has had these prompts answered. */
export async function working(dsh, prompts) {
  const session = await dsh.newSession()
  await succeed(session, '/permission danger-full-access')
  for (const prompt of prompts) await session.ask(prompt)
  return session
}

/** Regenerates or retries as a script does, and gives the answer with the new session once that is at rest. */
export async function redo(session, request) {
  const { status, body } = await session.dsh.post('/edit-resend', {
    sessionId: session.id,
    action: 'reroll',
    ...request,
  })
  const version = body.sessionId && session.dsh.session(body.sessionId)
  if (version && !body.filesError) await version.request(1).then(() => version.idle())
  return { status, ...body, version }
}

export async function fileList(session, target) {
  const query = new URLSearchParams({ sessionId: session.id, target: JSON.stringify(target) })
  return (await session.dsh.get(`/api/edit-resend/files?${query}`)).body
}

export function restore(session, target, picks) {
  return session.dsh.post('/api/edit-resend/restore', { sessionId: session.id, target, picks })
}

/** The lines in a request that tell the model of files. */
export function notices({ body }) {
  return JSON.stringify(body.messages).match(/These workspace files differ.*?\\"\.(?=")/g) ?? []
}

// Uses every feature of all five plugins, and leaves some of each kind of state behind.

import assert from 'node:assert/strict'
import { ALL_PLUGINS, until } from '../../rig/index.ts'
import { mainJob as editResend } from '../edit-resend/main-job.js'
import { conversation, edit, outlineOf, spoken, switchTo, visibleSessions } from '../edit-resend/versions.js'
import { mainJob as pause } from '../pause/main-job.js'
import { pausedTask, reaches, waitingIn } from '../pause/pause.js'
import { derivedMessages } from '../session-log/dsh-log.js'
import { mainJob as snippets } from '../snippets/main-job.js'
import { useTool } from '../snippets/use-tool.js'
import { mainJob as steer } from '../steer/main-job.js'
import { post, send } from '../steer/steer.js'
import { finishes, startTask, succeed, TASK, TOOL_STEPS } from '../task.js'
import { mainJob as workWindow } from '../work-window/main-job.js'
import { beginWindow, endWindow, isHeld, WAKE_NOTICE, withWindow } from '../work-window/window.js'

export const MAIN_JOBS = { steer, snippets, editResend, workWindow, pause }

export const allFive = () => withWindow(ALL_PLUGINS)

/** It ends inside a window. */
export async function useEverything(dsh) {
  await useTool(dsh, 'snippet_save', { name: 'greeting', text: 'Hello there' })
  const snipped = await dsh.newSession()
  await succeed(snipped, '/snip send greeting')
  await finishes(snipped, 1)

  const steered = await startTask(dsh, TOOL_STEPS + 1)
  await post(steered, 'withdraw', { id: (await send(steered, 'Withdrawn')).id })
  await send(steered, 'Interrupting', 'interrupt')
  await finishes(steered, TOOL_STEPS + 2)

  const resumed = await pausedTask(dsh)
  await succeed(resumed, '/resume')
  await finishes(resumed, TOOL_STEPS + 1)

  const woken = await dsh.newSession()
  await beginWindow(dsh)
  await woken.prompt('Woken')
  await isHeld(woken, 1)
  await endWindow(dsh)
  await finishes(woken, 1)

  const replied = await edit(await conversation(dsh, ['A', 'B']), 'Re: B', 'An edited reply')
  const edited = await edit(replied, 'B', 'C')
  await finishes(edited, 1)

  const paused = await pausedTask(dsh)
  await send(paused, 'Sent while paused', 'queue')
  const held = await conversation(dsh, ['Before'])
  await beginWindow(dsh)
  await held.prompt('Held')
  await isHeld(held, 1)
  return { edited, paused, held }
}

/** Takes up what `useEverything` left. */
export async function everythingGoesOn(dsh, { edited, paused, held }) {
  assert.match(await succeed(edited, '/snip greeting'), /Hello there/)
  await isHeld(held, 1)
  await endWindow(dsh)
  await finishes(held, 2)
  assert.deepEqual(held.requests[1].said, ['Before', WAKE_NOTICE, 'Held'])

  await reaches(paused, 'paused')
  assert.deepEqual(await waitingIn(paused), ['Sent while paused'])
  await succeed(paused, '/resume')
  await finishes(paused, TOOL_STEPS + 2)
  assert.deepEqual(paused.requests.at(-1).said, [TASK, 'Sent while paused'])

  assert.equal((await outlineOf(edited)).versions.length, 3)
  assert.deepEqual(spoken(await (await switchTo(edited, 2)).ask('D')), ['A', 'Re: A', 'B', 'An edited reply', 'D'])
  await everySessionTakesAPrompt(dsh)
}

export async function uninstall(dsh) {
  await dsh.stop()
  await dsh.home.plugin(dsh.host, ['remove', ...dsh.options.plugins.map((name) => `dsh-bridle-${name}`)])
  dsh.configure({ plugins: [] })
  await dsh.start()
}

/** An archived session only has to open. */
export async function everySessionTakesAPrompt(dsh) {
  const roots = (await dsh.sessions()).filter(({ origin }) => origin !== 'subagent')
  for (const { sessionId } of roots) await derivedMessages(dsh, sessionId)
  for (const session of (await visibleSessions(dsh)).map((id) => dsh.session(id))) {
    const text = `Still there, ${session.requests.length}?`
    await session.prompt(text)
    await until(`${session.id} to answer`, () => session.requests.at(-1)?.said.includes(text))
  }
  assert.deepEqual(dsh.model.faults, [])
}

// Uses every feature of all five plugins, and leaves some of each kind of state behind.

import assert from 'node:assert/strict'
import { ALL_PLUGINS, until } from '../../rig/index.ts'
import { conversation, edit, visibleSessions } from '../edit-resend/versions.js'
import { pausedTask } from '../pause/pause.js'
import { derivedMessages } from '../session-log/dsh-log.js'
import { useTool } from '../snippets/use-tool.js'
import { post, send } from '../steer/steer.js'
import { finishes, startTask, succeed, TOOL_STEPS } from '../task.js'
import { beginWindow, endWindow, isHeld, withWindow } from '../work-window/window.js'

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

export async function uninstall(dsh) {
  await dsh.stop()
  await dsh.home.plugin(dsh.host, ['remove', ...dsh.options.plugins.map((name) => `dsh-bridle-${name}`)])
  dsh.configure({ plugins: [] })
  await dsh.start()
}

/** An archived session only has to open. */
export async function everySessionTakesAPrompt(dsh) {
  for (const { sessionId } of await dsh.sessions()) await derivedMessages(dsh, sessionId)
  for (const session of (await visibleSessions(dsh)).map((id) => dsh.session(id))) {
    const text = `Still there, ${session.requests.length}?`
    await session.prompt(text)
    await until(`${session.id} to answer`, () => session.requests.at(-1)?.said.includes(text))
  }
  assert.deepEqual(dsh.model.faults, [])
}

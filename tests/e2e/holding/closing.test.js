// "Safe to close" is said only when it is so, and in the same way everywhere.

import assert from 'node:assert/strict'
import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { bash, onEachHost, openPage, until } from '../../rig/index.ts'
import { conversation } from '../edit-resend/versions.js'
import { pausedTask, reaches } from '../pause/pause.js'
import { finishes, playQuestion, startTask, succeed, TOOL_STEPS, todo } from '../task.js'
import { beginWindow, endWindow, isHeld, statusOf, withWindow } from '../work-window/window.js'
import { setDiskFull } from './queue.js'

onEachHost('closing', withWindow(['pause', 'work-window']), (dsh) => {
  /** Waits until the strip's route and the chip's both name just these risks. */
  const risksAre = (...risks) =>
    until(`the risks to be [${risks}]`, async () => {
      const answers = [(await dsh.get('/api/pause/status')).body, await statusOf(dsh)]
      const isIt = ({ safeToClose, unsafe }) =>
        safeToClose === (risks.length === 0) && unsafe.map(({ risk }) => risk).join() === risks.join()
      return answers.every(isIt)
    })

  test('a background command is named, and the model is told once that a restart killed it', async () => {
    const session = await dsh.newSession()
    await succeed(session, '/permission danger-full-access')
    const job = bash('sleep 60')
    const calls = [{ ...job, input: { ...job.input, run_in_background: true } }, todo(1)]
    session.script(({ results }) => results.length < 2 && { calls: [calls[results.length]] })
    await succeed(session, '/pause')
    await session.prompt('Build it')
    await reaches(session, 'paused')
    await risksAre('command')
    const named = new RegExp(`has a background command running: ${job.input.command}`)
    assert.match(await succeed(session, '/pause-status'), named)
    assert.match(await succeed(session, '/work-window'), named)

    await dsh.restart()
    await reaches(session, 'paused')
    await risksAre()
    await succeed(session, '/resume')
    await finishes(session, 3)
    const told = new RegExp(`killed these background[^"]*"${job.input.command}`, 'g')
    assert.equal(JSON.stringify(session.requests[2].entries).match(told).length, 1)
  })

  test('a command that ends makes closing safe again', async () => {
    const session = await dsh.newSession()
    await succeed(session, '/permission danger-full-access')
    const job = bash('until [ -e done ]; do sleep 0.1; done')
    session.script(
      ({ results }) =>
        results.length === 0 && { calls: [{ ...job, input: { ...job.input, run_in_background: true } }] },
    )
    await succeed(session, '/pause')
    await session.prompt('Build it')
    await risksAre('command')
    mkdirSync(join(dsh.home.workspace, 'done'))
    await risksAre()
  })

  test('a question is named, and the strip leads to it; Pause all and Resume all work from there', async () => {
    const [asking, paused] = [await dsh.newSession(), await pausedTask(dsh)]
    playQuestion(asking)
    await asking.prompt('Ask me')
    await risksAre('question')
    await asking.call('rename', { title: 'Colours' })
    const page = await openPage(dsh, { session: paused })
    const strip = page.getByRole('region', { name: 'Pause' })
    await strip.getByRole('button', { name: 'Pause all' }).dblclick()
    await strip.getByText('All sessions are held').waitFor()
    await strip.getByText('“Colours” waits for your answer.').waitFor()
    await page.snap('closing-question')
    await page.locator('.bridle-window-chip').click()
    await page.snap('closing-chip')
    await page.getByRole('dialog').getByRole('button', { name: 'Open Colours' }).click()
    await page.getByRole('radio', { name: 'Red' }).click()
    await page.getByRole('button', { name: 'Submit' }).click()
    await strip.getByText('It is safe to close DSH.').waitFor()
    await strip.getByRole('button', { name: 'Resume all' }).click()
    await finishes(asking, 2)
    assert.deepEqual([paused.requests.length, page.errors], [1, []])
  })

  test('what cannot be written is unsafe until a later write succeeds', async () => {
    const session = await conversation(dsh, ['Hello'])
    const files = ['pause/pause-all.json', 'work-window/held.json']
    const paths = files.map((file) => join(dsh.home.path, 'storages', `dsh-bridle-${file}`))
    for (const path of paths) {
      rmSync(path, { force: true })
      mkdirSync(path, { recursive: true })
    }
    assert.match(await succeed(session, '/pause-all'), /Do not close DSH yet: What is held could not be saved/)
    await beginWindow(dsh)
    await setDiskFull(dsh, true)
    await session.prompt('Held')
    await until('the log to be named', async () => /is not saved yet/.test(await succeed(session, '/pause-status')))
    await setDiskFull(dsh, false)
    await risksAre('store', 'store')
    for (const path of paths) rmSync(path, { recursive: true })
    await risksAre()

    await dsh.restart('SIGKILL')
    await isHeld(session, 1)
    await succeed(session, '/resume-all')
    await endWindow(dsh)
    await finishes(session, 2)
  })

  test('a double click, and a restart under the page, leave no error; a waiting queue has its button', async () => {
    const session = await startTask(dsh)
    const page = await openPage(dsh, { session })
    const button = page.locator('.bridle-pause-button')
    const inState = (state) => page.locator(`.bridle-pause-button[data-state="${state}"]`).waitFor()
    await button.dblclick({ delay: 60 })
    await inState('draining')
    session.finishStep()
    await inState('paused')

    await dsh.stop()
    await button.click()
    await page.getByText('DSH is not answering.').waitFor()
    await dsh.start()
    await page.getByText('DSH is not answering.').waitFor({ state: 'detached' })
    await button.dblclick({ delay: 60 })
    await finishes(session, TOOL_STEPS + 1)
    await inState('off')
    assert.equal(await page.locator('.bridle-pause-strip').count(), 0)

    session.script(({ said }) => said.at(-1) === 'Fails' && session.prompt('Queued').then(() => ({ status: 400 })))
    await session.prompt('Fails')
    await page.getByText(/^The last turn failed/).waitFor()
    await page.snap('pause-waiting')
    await page.getByRole('button', { name: 'Go on' }).click()
    await page.getByText('Re: Queued').waitFor()
  })
})

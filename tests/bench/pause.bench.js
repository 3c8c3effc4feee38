import { reaches } from '../e2e/pause/pause.js'
import { todo } from '../e2e/task.js'
import { compare, inTurns } from '../rig/measure.ts'
import { longSession, onEachHost, timeToRequest } from './hosts.js'

await onEachHost({ plugins: ['pause'], probe: true }, async (dsh) => {
  for (const turns of [1, 200]) {
    const session = await longSession(dsh, turns)
    const isFirstStep = ({ entries }) => entries.findLast(({ kind }) => kind !== 'context').text === 'Work'
    session.script((request) => (isFirstStep(request) ? { calls: [todo(request.entries.length)] } : { text: 'Done' }))
    const command = (name) => dsh.post('/api/pause/command', { sessionId: session.id, command: name })
    const settled = async (time) => session.idle().then(() => time)
    const { resume, prompt } = await inTurns(31, {
      prompt: () => timeToRequest(dsh, () => session.prompt('Hello')).then(settled),
      async resume() {
        await command('pause')
        await session.prompt('Work')
        await reaches(session, 'paused')
        return timeToRequest(dsh, () => command('resume')).then(settled)
      },
    })
    compare(`resume over prompt, from ${turns} turns`, resume, prompt, 1.2)
  }
})

// Work that costs a round sum for each request.

import { until } from '../../rig/index.ts'
import { todo } from '../task.js'
import { statusOf } from './window.js'

const price = { input: 0, output: 0, cacheRead: 10_000, peak: false }

/** Under these prices a request with `ONE_YUAN` costs that, and any other nothing. */
export const PRICES = { 'deepseek-flash': price, 'deepseek-v4-flash': price }
export const ONE_YUAN = { missed: 10, hit: 100, output: 10 }

/** Whoever is told `prompt` takes so many steps, and then replies. */
export function playSteps(dsh, prompt, steps) {
  dsh.model.script(({ entries }) => {
    const at = entries.findLastIndex(({ kind, text }) => kind === 'user' && text.includes(prompt))
    const since = entries.slice(at + 1)
    if (at < 0 || since.some(({ kind, text }) => kind === 'assistant' && text === 'Finished')) return
    const done = since.filter(({ kind }) => kind === 'result').length
    return { usage: ONE_YUAN, ...(done < steps ? { calls: [todo(done)] } : { text: 'Finished' }) }
  })
}

export const statusFor = (session) => statusOf(session.dsh, `sessionId=${session.id}`)

/** Waits until a budget has parked the session, and gives the status. */
export function isCapped(session) {
  return until(`a budget to hold ${session.id}`, async () => {
    const status = await statusFor(session)
    const isListed = status.held.some(({ sessionId }) => sessionId === session.id)
    return status.budget && isListed && !(await session.isRunning()) && status
  })
}

export function goOn(session, kind, cap) {
  return session.dsh.post('/api/work-window/go-on', { sessionId: session.id, kind, cap })
}

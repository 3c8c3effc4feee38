// Asks whether a task that was sent in a window should run now.

import { randomUUID } from 'node:crypto'
import { send } from '../../kit/host/adapter/inbox.ts'
import { chosenModel } from '../../kit/host/adapter/model-choice.ts'
import { askToChoose } from '../../kit/host/adapter/questions.ts'
import type { Agent, Context } from '../../kit/host/dsh.ts'
import type { Answer } from '../addon.d.ts'
import type { WindowService } from './gate.ts'

/** Asks until there is an answer. Words that are typed in place of one are shown back in the next question. */
export async function askToRun(
  ctx: Context,
  window: WindowService,
  agent: Agent,
  closed: AbortSignal,
): Promise<Answer> {
  const { provider, model: name } = (await chosenModel(ctx, agent).catch(() => undefined)) ?? agent.options
  const model = provider && name ? { provider, name } : null
  for (let typed: string | null = null; !closed.aborted; ) {
    const { header, text, options, timeoutMs } = window.question({ model, typed, now: Date.now() })
    const overdue = new AbortController()
    const timer = setTimeout(() => overdue.abort(), timeoutMs)
    const choice = { header, text, options: options.map(([, label]) => label) }
    const reply = await askToChoose(ctx, agent, choice, AbortSignal.any([closed, overdue.signal]))
    clearTimeout(timer)
    const [chosen = null] = options.find(([, label]) => label === reply.chosen) ?? []
    const answer = window.readReply({ chosen, typed: reply.typed ?? null })
    if (!answer) {
      typed = [typed, reply.typed].filter(Boolean).join('\n')
      continue
    }
    if (answer === 'queue' && typed) {
      const [id, content] = [`dsh-bridle-work-window:${randomUUID()}`, [{ type: 'text', text: typed }]]
      send(agent, 'next-turn', { id, role: 'user', content, source: { kind: 'user' } })
    }
    return answer
  }
  return 'wait'
}

// Asks the person in the host's own question card. Unlike an approval, a question needs no open
// turn, and is still asked under Full access.

import type { Agent, Context } from '../dsh.ts'
import { useSeam } from '../health.ts'

interface HostQuestion {
  id: string
  header: string
  question: string
  options: { label: string }[]
}

declare module '../dsh.ts' {
  interface HostServices {
    userQuestions: {
      ask(request: {
        agent: Agent
        questions: HostQuestion[]
        signal: AbortSignal
      }): Promise<{ answers: { selected: string[]; custom?: string }[] }>
    }
  }
}

export interface Choice {
  header: string
  text: string
  options: string[]
}

/** Gives the chosen option, and what was typed in the card's own box. With no page open, the question waits for one until `signal` aborts. */
export async function askToChoose(
  ctx: Context,
  agent: Agent,
  { header, text, options }: Choice,
  signal: AbortSignal,
): Promise<{ chosen?: string | undefined; typed?: string | undefined }> {
  const questions = [{ id: 'choice', header, question: text, options: options.map((label) => ({ label })) }]
  const service = ctx.get('userQuestions')
  if (!service) return {}
  const ask = async () => {
    const reply = await service.ask({ agent, questions, signal }).catch((error) => {
      if (!signal.aborted) throw error
    })
    return { chosen: reply?.answers[0]?.selected[0], typed: reply?.answers[0]?.custom?.trim() }
  }
  // A host refuses for each way of having no answer: dismissed, timed out, or nobody there to ask.
  return useSeam('userQuestions', ask).catch(() => ({}))
}

// Accepts a message only with the log on disk, so that a crash can't lose it and a refusal changes nothing.

import { randomUUID } from 'node:crypto'
import { Failure, messageOf } from '../failure.ts'
import { flush } from './adapter/agents.ts'
import { putLast, removeMessage } from './adapter/inbox.ts'
import { noticeFor } from './adapter/parking.ts'
import type { Agent, Context } from './dsh.ts'

interface Sending {
  send(): void
  /** Gives `false` if the agent has taken the message. */
  takeBack(): boolean
  /** Whether `send` does what can't be taken back, such as stopping a turn. */
  isFinal?: boolean
}

export async function sendDurably(ctx: Context, agent: Agent, { send, takeBack, isFinal }: Sending): Promise<void> {
  // An idle agent reads a message at once, too soon to take it back. So the disk is tried first.
  if (isFinal || agent.status === 'idle') await checkWritable(ctx, agent)
  send()
  try {
    await flush(ctx, agent.session)
  } catch (error) {
    // A message that will be read all the same must not be called refused.
    if (!isFinal && takeBack()) throw notSaved(error)
  }
}

/** Throws unless the log takes a write, which it tries with a notice that nobody sees. */
async function checkWritable(ctx: Context, agent: Agent): Promise<void> {
  const notice = noticeFor(agent, 'dsh-bridle-hold', 'A test of the disk.', `dsh-bridle-hold:test-${randomUUID()}`)
  putLast(agent, 'next-step', [notice])
  removeMessage(agent, notice.id)
  await flush(ctx, agent.session).catch((error) => Promise.reject(notSaved(error)))
}

function notSaved(cause: unknown): Failure {
  return new Failure('not-saved', `nothing was changed, since the session cannot be saved: ${messageOf(cause)}`, 507)
}

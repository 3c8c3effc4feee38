// Later hosts lose no message that a step has taken from the inbox. If the turn ends before that step
// starts, they put all of it at the head of the queue, steers and notices too.

import type { Agent, Inbox, SessionEvent, UserMessage } from '../../../plugins/kit/host/dsh.ts'

type LoopAgent = Agent & { session: { hidden_snapshotEvents(): readonly SessionEvent[] } }
type Splice = { target: string; start: number; removedCount?: number; inserted: UserMessage[]; outcome?: string }

/** The inboxes that were emptied after their latest claim, which is then given up too. */
const discarded = new WeakSet<Inbox>()

export const begin = (inbox: Inbox) => discarded.delete(inbox)
export const discard = (inbox: Inbox) => discarded.add(inbox)

export function giveBack(agent: LoopAgent): void {
  if (!discarded.has(agent.inbox)) queueFirst(agent, replay(agent).open)
}

export function giveBackAfterCrash(agent: LoopAgent): void {
  queueFirst(agent, replay(agent).crashed)
}

function queueFirst({ inbox }: Agent, messages: UserMessage[]): void {
  const waiting = new Set([...inbox.nextStep, ...inbox.nextTurn].map(({ id }) => id))
  const missing = new Map(messages.filter(({ id }) => !waiting.has(id)).map((message) => [message.id, message]))
  inbox.splice('next-turn', 0, 0, [...missing.values()])
}

/** What the open turn has claimed for its next step, and what the last turn had if a crash ended it. */
function replay({ session }: LoopAgent): { open: UserMessage[]; crashed: UserMessage[] } {
  const lists: Record<string, UserMessage[]> = { 'next-turn': [], 'next-step': [] }
  let [open, crashed]: [UserMessage[], UserMessage[]] = [[], []]
  for (const { type, data } of session.hidden_snapshotEvents()) {
    if (type === 'step/start') open = []
    if (type === 'turn/end') {
      crashed = (data as { reason: { kind: string } }).reason.kind === 'interrupted' ? open : []
      open = []
    }
    if (type === 'session/end-seed' && (data as { inherited?: true }).inherited) [open, crashed] = [[], []]
    if (type !== 'agent/inbox/spliced') continue
    const { target, start, removedCount = 0, inserted, outcome } = data as Splice
    const removed = lists[target]?.splice(start, removedCount, ...inserted) ?? []
    const has = (list: UserMessage[], id: string) => list.some((message) => message.id === id)
    const isKept = ({ id }: UserMessage) => !has(removed, id) || has(inserted, id)
    if (outcome === 'canceled') [open, crashed] = [open.filter(isKept), crashed.filter(isKept)]
    else open = [...open, ...removed]
  }
  return { open, crashed }
}

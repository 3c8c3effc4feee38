// Carries out a hold's verdict on a step, or a retry, that the host proposes.

import { once } from 'node:events'
import { messageOf } from '../failure.ts'
import { cancelTurn } from '../host/adapter/agents.ts'
import { putFirst, waitingIn } from '../host/adapter/inbox.ts'
import { emptyStep, noticeFor } from '../host/adapter/parking.ts'
import { isShuttingDown } from '../host/adapter/process.ts'
import { isSubagent } from '../host/adapter/subagents.ts'
import type { Agent, PreStep, PreStepDecision, UserMessage } from '../host/dsh.ts'
import { holdNotice } from './actions.ts'
import type { HoldVerdict } from './addon.d.ts'
import type { HeldAgent, HoldingPlugin } from './held-agent.ts'
import { whoHolds } from './holders.ts'
import { activeDriver, isHoldNotice, registry } from './registry.ts'

type Next = () => Promise<PreStepDecision>

export async function judgeStep(
  plugin: HoldingPlugin,
  self: HeldAgent,
  step: PreStep,
  next: Next,
): Promise<PreStepDecision> {
  const judge = () => orPark(plugin, self, step.messages, () => self.step(step.messages))
  const verdict = await waitForVerdict(plugin, self, step.signal, judge)
  switch (verdict.type) {
    case 'pass':
      return next()
    case 'park':
      return { kind: 'reject' }
    case 'skip':
      return { kind: 'enter', messages: [] }
    case 'wait':
      return activeDriver()?.gate(step, next) ?? next()
    case 'resume':
      return resume(plugin, step, verdict, await next())
  }
}

/** Resolves once the request may be made again, or its turn has been cancelled. */
export async function judgeRetry(plugin: HoldingPlugin, self: HeldAgent, signal: AbortSignal): Promise<void> {
  const verdict = await waitForVerdict(plugin, self, signal, () => orPark(plugin, self, [], () => self.retry()))
  if (verdict.type === 'wait') await activeDriver()?.judgeRetry(self.agent, signal)
}

/** If holding itself fails while someone holds, the turn ends and its messages wait. */
function orPark(plugin: HoldingPlugin, self: HeldAgent, claimed: UserMessage[], judge: () => HoldVerdict): HoldVerdict {
  try {
    return judge()
  } catch (error) {
    const { agent, root } = self
    const waiting = new Set(waitingIn(agent).map(({ id }) => id))
    const lost = claimed.filter((message) => !waiting.has(message.id) && !isHoldNotice(message))
    const isHeld = root.reports.last.holders.length > 0 || whoHolds(plugin, root.agent, agent).length > 0
    // If some are back in the inbox, letting the step go on would deliver them twice.
    if (!isHeld && !claimed.some(({ id }) => waiting.has(id))) throw error
    plugin.warn(`could not hold ${agent.id}, so its turn is stopped: ${messageOf(error)}`)
    plugin.attempt('keep the messages', () => putFirst(agent, 'next-turn', lost))
    plugin.attempt('stop the turn', () => cancelTurn(agent))
    return { type: 'park' }
  }
}

/** Asks again for as long as the verdict is to wait. It gives that verdict only if another driver has taken over. */
async function waitForVerdict(
  plugin: HoldingPlugin,
  self: HeldAgent,
  signal: AbortSignal,
  judge: () => HoldVerdict,
): Promise<HoldVerdict> {
  const driver = activeDriver()
  let verdict = judge()
  if (verdict.type !== 'wait') return verdict
  try {
    await beginWait(plugin, self, signal)
    const aborted = signal.aborted ? Promise.resolve() : once(signal, 'abort')
    for (;;) {
      // A shutdown unloads the holders before it stops the agents.
      if (isShuttingDown(plugin.ctx)) await aborted
      if (signal.aborted) return { type: 'park' }
      if (activeDriver() !== driver) return verdict
      verdict = judge()
      if (verdict.type !== 'wait') return verdict
      await Promise.race([self.nextChange(), aborted])
    }
  } finally {
    self.isWaiting = false
    plugin.attempt('hold a session', () => self.root.handle({ type: 'changed' }))
  }
}

async function beginWait(plugin: HoldingPlugin, self: HeldAgent, signal: AbortSignal): Promise<void> {
  for (const name of self.state().holders) {
    plugin.attempt('report a hold', () => registry().holders.get(name)?.onWait?.(self.agent, signal))
  }
  self.save()
  await self.saver.tried()
  self.isWaiting = true
  plugin.attempt('hold a session', () => self.root.handle({ type: 'changed' }))
}

function resume(
  plugin: HoldingPlugin,
  { agent, step }: PreStep,
  { order, releasedBy }: Extract<HoldVerdict, { type: 'resume' }>,
  decision: PreStepDecision,
): PreStepDecision {
  if (decision.kind !== 'enter') return decision
  const kept = decision.messages.filter((message) => !isHoldNotice(message))
  const messages = [...wakeNotices(plugin, agent, releasedBy), ...inOrder(kept, order)]
  return { ...decision, messages: messages.length > 0 || step > 1 ? messages : emptyStep(holdNotice(agent)) }
}

function wakeNotices(plugin: HoldingPlugin, agent: Agent, releasedBy: string[]): UserMessage[] {
  const notices: UserMessage[] = []
  for (const name of isSubagent(agent.session) ? [] : releasedBy) {
    plugin.attempt(`ask ${name} for its notice`, () => {
      const text = registry().holders.get(name)?.wakeNotice?.(agent)
      if (text) notices.push(noticeFor(agent, name, text))
    })
  }
  return notices
}

/** Sorts the messages that `order` names, and leaves what other listeners added where it is. */
function inOrder(messages: UserMessage[], order: string[]): UserMessage[] {
  const sorted = order.flatMap((id) => messages.find((message) => message.id === id) ?? [])
  return messages.map((message) => (order.includes(message.id) ? (sorted.shift() ?? message) : message))
}

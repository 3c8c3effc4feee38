// Carries out a hold's verdict on a proposed step.

import { once } from 'node:events'
import { messageOf } from '../failure.ts'
import { flush } from '../host/adapter/agents.ts'
import { waitingIn } from '../host/adapter/inbox.ts'
import { emptyStep, noticeFor } from '../host/adapter/parking.ts'
import { isShuttingDown } from '../host/adapter/process.ts'
import { isSubagent } from '../host/adapter/subagents.ts'
import type { PreStep, PreStepDecision, UserMessage } from '../host/dsh.ts'
import type { HoldVerdict } from './addon.d.ts'
import { type HeldAgent, type HoldingPlugin, NOTICE_TEXT } from './held-agent.ts'
import { activeDriver, isHoldNotice, registry } from './registry.ts'

type Next = () => Promise<PreStepDecision>

export async function gate(
  plugin: HoldingPlugin,
  self: HeldAgent,
  step: PreStep,
  next: Next,
): Promise<PreStepDecision> {
  const driver = activeDriver()
  const judge = (): HoldVerdict => {
    try {
      return self.step(step.messages)
    } catch (error) {
      // If the step's messages are back in the inbox, letting it go on would deliver them twice.
      if (!waitingIn(step.agent).some(({ id }) => step.messages.some((claimed) => claimed.id === id))) throw error
      plugin.warn(`could not hold ${step.agent.id}: ${messageOf(error)}`)
      return { type: 'park' }
    }
  }

  let verdict = judge()
  if (verdict.type === 'wait') {
    try {
      await beginWait(plugin, self, step)
      const aborted = step.signal.aborted ? Promise.resolve() : once(step.signal, 'abort')
      for (;;) {
        // A shutdown unloads the holders before it stops the agents.
        if (isShuttingDown(plugin.ctx)) await aborted
        if (step.signal.aborted) return { kind: 'reject' }
        if (activeDriver() !== driver) break
        verdict = judge()
        if (verdict.type !== 'wait') break
        await Promise.race([self.stirred(), aborted])
      }
    } finally {
      self.isWaiting = false
      plugin.attempt('hold a session', () => self.root.handle({ type: 'changed' }))
    }
  }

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
      return resume(step, verdict, await next())
  }
}

async function beginWait(plugin: HoldingPlugin, self: HeldAgent, { agent, signal }: PreStep): Promise<void> {
  for (const name of self.state().holders) {
    plugin.attempt('report a hold', () => registry().holders.get(name)?.onWait?.(agent, signal))
  }
  await flush(plugin.ctx, agent.session).catch((error) =>
    plugin.warn(`could not save ${agent.id}: ${messageOf(error)}`),
  )
  self.isWaiting = true
  plugin.attempt('hold a session', () => self.root.handle({ type: 'changed' }))
}

function resume(
  { agent, step }: PreStep,
  { order, releasedBy }: Extract<HoldVerdict, { type: 'resume' }>,
  decision: PreStepDecision,
): PreStepDecision {
  if (decision.kind !== 'enter') return decision
  const isRoot = !isSubagent(agent.session)
  const wakeNotices = releasedBy.flatMap((name) => {
    const text = isRoot && registry().holders.get(name)?.wakeNotice?.(agent)
    return text ? [noticeFor(agent, name, text)] : []
  })
  const kept = decision.messages.filter((message) => !isHoldNotice(message))
  const messages = [...wakeNotices, ...inOrder(kept, order)]
  if (messages.length > 0 || step > 1) return { ...decision, messages }
  return { ...decision, messages: emptyStep(noticeFor(agent, 'dsh-bridle-hold', NOTICE_TEXT)) }
}

/** Sorts the messages that `order` names, and leaves what other listeners added where it is. */
function inOrder(messages: UserMessage[], order: string[]): UserMessage[] {
  const sorted = order.flatMap((id) => messages.find((message) => message.id === id) ?? [])
  return messages.map((message) => (order.includes(message.id) ? (sorted.shift() ?? message) : message))
}

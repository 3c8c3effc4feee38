// Turns the host's events into the gate's.

import { holds, WORK_WINDOW } from '../../kit/holding/registry.ts'
import { findAgent, liveAgents } from '../../kit/host/adapter/agents.ts'
import { isArchived } from '../../kit/host/adapter/archive.ts'
import { watchAsks } from '../../kit/host/adapter/asks.ts'
import { isGoalArmed } from '../../kit/host/adapter/goals.ts'
import { onClaimed, onQueued } from '../../kit/host/adapter/inbox.ts'
import { senderOf } from '../../kit/host/adapter/senders.ts'
import { isSubagent, rootOf } from '../../kit/host/adapter/subagents.ts'
import type { Agent } from '../../kit/host/dsh.ts'
import type { Plugin } from '../../kit/host/plugin.ts'
import type { GateEvent } from '../addon.d.ts'
import type { Gate } from './gate.ts'
import { hasOtherHolder } from './held-tasks.ts'

export function listen(plugin: Plugin, gate: Gate): void {
  const { ctx } = plugin

  /** A subagent's own queue and status say nothing about its session's task. */
  function tell(agent: Agent, event: GateEvent): void {
    if (!isSubagent(agent.session)) gate.tell(agent.id, event)
  }

  function tellRunning(agent: Agent, running = agent.status === 'running'): void {
    gate.tell(rootOf(ctx, agent).id, { kind: 'running', agent: agent.id, running })
  }

  /** The agents that wait for a person's answer or approval. */
  const asking = new Set<Agent>()
  function tellNeedsPerson(root: Agent): void {
    const asks = [...asking].some((agent) => rootOf(ctx, agent) === root)
    gate.tell(root.id, { kind: 'needsPerson', waits: asks || hasOtherHolder(root) })
  }
  const askOf = watchAsks(plugin, (sessionId) => {
    const agent = findAgent(ctx, sessionId)
    if (!agent) return
    if (askOf(sessionId)) asking.add(agent)
    else asking.delete(agent)
    tellNeedsPerson(rootOf(ctx, agent))
  })

  for (const agent of liveAgents(ctx)) {
    tellRunning(agent)
    if (askOf(agent.id)) asking.add(agent)
  }
  onQueued(ctx, (agent, message, steers) => {
    const sender = senderOf(message)
    if (sender) tell(agent, { kind: 'queued', messageId: message.id, sender, steers })
  })
  onClaimed(ctx, (agent, message) => {
    const sender = senderOf(message)
    if (sender) tell(agent, { kind: 'claimed', messageId: message.id, sender })
  })
  ctx.on('agent/status', ({ agent, status }) => {
    tellRunning(agent)
    if (status === 'idle') tell(agent, { kind: 'idle', goalGoesOn: isGoalArmed(ctx, agent) })
  })
  ctx.on('agent/disposed', ({ agent }) => {
    asking.delete(agent)
    tellRunning(agent, false)
    tell(agent, { kind: 'unloaded' })
  })

  ctx.effect(() =>
    holds.subscribe((sessionId) => {
      const agent = findAgent(ctx, sessionId)
      const view = agent && holds.view(agent)
      // List the session now. DSH may close before the step in flight ends, and the work behind that step must still be
      // found.
      if (agent && view?.phase === 'draining' && view.parked && view.holders.includes(WORK_WINDOW)) gate.tellHeld(agent)
      // `onRelease` comes only after `onPark`, so it misses a session that is archived while its step is in flight.
      if (isArchived(ctx, sessionId)) gate.release(sessionId)
      if (agent) tellNeedsPerson(agent)
      if (view) gate.tell(sessionId, view.failure ? { kind: 'stalled', cause: view.failure } : { kind: 'recovered' })
      plugin.changed()
    }),
  )
}

// Turns the host's events into the meter's, which decides where a task begins and ends, and keeps its journal.

import { holds, onCopy } from '../../kit/holding/registry.ts'
import { stopTask } from '../../kit/holding/stop-task.ts'
import { findAgent } from '../../kit/host/adapter/agents.ts'
import { outcomeOfTurn, startsStep } from '../../kit/host/adapter/event-shapes.ts'
import { isGoalArmed } from '../../kit/host/adapter/goals.ts'
import { onClaimed, waitingIn } from '../../kit/host/adapter/inbox.ts'
import { onProvider } from '../../kit/host/adapter/provider.ts'
import { senderOf } from '../../kit/host/adapter/senders.ts'
import { isSubagent, rootOf } from '../../kit/host/adapter/subagents.ts'
import { onUsage } from '../../kit/host/adapter/usage.ts'
import type { Agent, UserMessage } from '../../kit/host/dsh.ts'
import type { Plugin } from '../../kit/host/plugin.ts'
import type { MeterAction, MeterEvent } from '../addon.d.ts'
import type { Gate } from './gate.ts'

/** A prompt can be a whole file, and the addon keeps only its first words as the task's label. */
const PROMPT_CHARS = 400

export class Meter {
  readonly #plugin: Plugin
  readonly #gate: Gate

  constructor(plugin: Plugin, gate: Gate) {
    const { ctx, attempt } = plugin
    this.#plugin = plugin
    this.#gate = gate
    ctx.on('session/event', (session, event) => {
      if (isSubagent(session)) return
      const outcome = outcomeOfTurn(event)
      if (outcome) this.#tell(session.id, { kind: 'turnEnded', outcome })
      else if (startsStep(event)) this.#tell(session.id, { kind: 'stepBegan' })
    })
    ctx.on('agent/disposed', ({ agent }) => void this.#tell(agent.id, { kind: 'unloaded' }))
    onClaimed(ctx, (agent, message) => this.#claimed(agent, message))
    onProvider(ctx, async (agent, provider, name) => {
      // This also fires when something only inspects an idle agent's prompt, and then no step follows.
      if (agent.status !== 'running') return
      const event = { kind: 'stepProposed', agent: agent.id, model: name ? { provider, name } : null } as const
      if (this.#tell(rootOf(ctx, agent).id, event).includes('read')) await this.readOthers()
    })
    onUsage(ctx, ({ sessionId = '', provider, model: name, sentAt, usage, isAside }) =>
      attempt('count a request', () => {
        const agent = findAgent(ctx, sessionId)
        const event = { kind: 'used', model: { provider, name }, sentAt, usage, isAside } as const
        this.#tell(agent ? rootOf(ctx, agent).id : sessionId, event)
      }),
    )
    ctx.on('agent/status', ({ agent, status }) => status === 'idle' && this.#tellIfIdle(rootOf(ctx, agent).id))
    ctx.effect(() => holds.subscribe((sessionId) => this.#tellIfIdle(sessionId)))
    ctx.effect(() =>
      onCopy((from, to) => {
        const resent = waitingIn(to, 'next-turn').find((message) => senderOf(message) === 'person')
        this.#tell(to.id, { kind: 'copied', from, resent: resent?.id ?? null })
        this.#tellIfIdle(to.id)
      }),
    )
  }

  /** Reads what other DSH processes on this home have spent, since a day's budget counts them all. */
  async readOthers(): Promise<void> {
    if (await this.#gate.window.readSpend(Date.now())) this.#gate.pollSoon()
  }

  /** Gives up a held task, and records it as stopped. */
  stopTask(root: Agent): void {
    stopTask(this.#plugin.ctx, root)
    this.#tell(root.id, { kind: 'turnEnded', outcome: 'stopped' })
    this.#tellIfIdle(root.id)
  }

  #claimed(agent: Agent, message: UserMessage): void {
    const sender = senderOf(message)
    if (!sender || isSubagent(agent.session)) return
    const words = message.content.flatMap(({ text }) => (typeof text === 'string' ? text : [])).join(' ')
    const text = words.slice(0, PROMPT_CHARS)
    this.#tell(agent.id, { kind: 'prompt', messageId: message.id, text, sender, ...workLeftIn(agent) })
  }

  /** It looks a moment later, because holding has yet to say whether the turn that ended was parked. */
  #tellIfIdle(sessionId: string): void {
    const { ctx, attempt } = this.#plugin
    const look = () => {
      const root = findAgent(ctx, sessionId)
      if (!root || root.status === 'running' || isSubagent(root.session)) return
      this.#tell(sessionId, { kind: 'idle', goalGoesOn: isGoalArmed(ctx, root), ...workLeftIn(root) })
    }
    setImmediate(() => attempt('see whether a task has ended', look))
  }

  /** Carries out the actions that need not be waited for, and gives them all. */
  #tell(sessionId: string, event: MeterEvent): MeterAction[] {
    const gate = this.#gate
    const actions = gate.isOn ? gate.window.meter({ sessionId, event, now: Date.now() }) : []
    if (actions.includes('save')) gate.saveSpend()
    if (actions.includes('poll')) gate.pollSoon()
    if (actions.includes('compact')) {
      this.#plugin.attempt('compact the record of costs', () => gate.window.compactSpend(Date.now()))
    }
    return actions
  }
}

function workLeftIn(root: Agent): { hasParkedTask: boolean; queued: string[] } {
  return { hasParkedTask: holds.view(root).parkedTask, queued: waitingIn(root).map(({ id }) => id) }
}

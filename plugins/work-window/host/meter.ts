// Tells the addon's meter where each task begins and ends and what it uses, and gets that on disk.

import { activeDriver, holds, onCopy } from '../../kit/holding/registry.ts'
import { cancelTurn, findAgent, liveAgents } from '../../kit/host/adapter/agents.ts'
import { outcomeOfTurn } from '../../kit/host/adapter/event-shapes.ts'
import { isGoalArmed } from '../../kit/host/adapter/goals.ts'
import { onClaimed, waitingIn } from '../../kit/host/adapter/inbox.ts'
import { onProvider } from '../../kit/host/adapter/provider.ts'
import { senderOf } from '../../kit/host/adapter/senders.ts'
import { isSubagent, rootOf } from '../../kit/host/adapter/subagents.ts'
import { onUsage } from '../../kit/host/adapter/usage.ts'
import type { Agent, UserMessage } from '../../kit/host/dsh.ts'
import type { Plugin } from '../../kit/host/plugin.ts'
import type { MeterEvent, TaskOutcome } from '../addon.d.ts'
import type { Gate } from './gate.ts'

const DAY_MS = 24 * 60 * 60 * 1000
/** The addon keeps fewer still, and a prompt can be a whole file. */
const LABEL_CHARS = 400

export class Meter {
  readonly #plugin: Plugin
  readonly #gate: Gate
  /** The sessions whose turn has taken a step. What they claim now steers that turn. */
  readonly #inTurn = new Set<string>()
  /** How each session's last turn ended. */
  readonly #outcomes = new Map<string, TaskOutcome>()
  #compactedAt = 0

  constructor(plugin: Plugin, gate: Gate) {
    const { ctx, attempt } = plugin
    this.#plugin = plugin
    this.#gate = gate
    ctx.on('session/event', ({ id }, event) => {
      if (event.type === 'step/start') this.#inTurn.add(id)
      const outcome = outcomeOfTurn(event)
      if (outcome) this.#inTurn.delete(id)
      if (outcome) this.#outcomes.set(id, outcome)
    })
    ctx.on('agent/disposed', ({ agent }) => {
      this.#inTurn.delete(agent.id)
      this.#outcomes.delete(agent.id)
    })
    onClaimed(ctx, (agent, message) => this.#claimed(agent, message))
    onProvider(ctx, async (agent, provider, name) => {
      // An idle agent's prompt is put together only to look at it.
      if (agent.status !== 'running') return
      this.#tell(rootOf(ctx, agent).id, { kind: 'step', agent: agent.id, model: name ? { provider, name } : null })
      if (gate.window.hasDayBudget()) await this.readOthers()
    })
    onUsage(ctx, ({ sessionId = '', provider, model: name, sentAt, usage, isAside }) =>
      attempt('count a request', () => {
        const agent = findAgent(ctx, sessionId)
        const event = { kind: 'used', model: { provider, name }, sentAt, usage, isAside } as const
        this.#tell(agent ? rootOf(ctx, agent).id : sessionId, event)
        this.#compact()
      }),
    )
    ctx.on('agent/status', ({ agent, status }) => status === 'idle' && this.#lookSoon(rootOf(ctx, agent).id))
    ctx.effect(() => holds.subscribe((sessionId) => this.#lookSoon(sessionId)))
    ctx.effect(() =>
      onCopy((from, to) => {
        const resent = waitingIn(to, 'next-turn').find((message) => senderOf(message) === 'person')
        this.#tell(to.id, { kind: 'copied', from, resent: resent?.id ?? null })
        this.#lookSoon(to.id)
      }),
    )
  }

  /** A day's budget is for every DSH on this home. */
  async readOthers(): Promise<void> {
    if (await this.#gate.window.readSpend(Date.now())) this.#gate.lookAgain()
  }

  /** The sessions in which some agent is at work. */
  running(): string[] {
    const { ctx } = this.#plugin
    const agents = liveAgents(ctx).filter(({ status }) => status === 'running')
    return [...new Set(agents.map((agent) => rootOf(ctx, agent).id))]
  }

  /** Gives up a task that waits, with its goal and its subagents. */
  stop(root: Agent): void {
    const { ctx } = this.#plugin
    activeDriver()?.stopTask?.(root)
    for (const agent of liveAgents(ctx).filter((each) => rootOf(ctx, each) === root)) cancelTurn(agent)
    this.#outcomes.set(root.id, 'stopped')
    this.#lookSoon(root.id)
  }

  #claimed(agent: Agent, message: UserMessage): void {
    const sender = senderOf(message)
    // What is sent to a session whose task is parked must not give that task a fresh budget.
    if (!sender || isSubagent(agent.session) || this.#inTurn.has(agent.id) || holds.view(agent).parkedTask) return
    if (sender !== 'goal') this.#rest(agent, [message])
    const text = message.content.flatMap(({ text }) => (typeof text === 'string' ? text : [])).join(' ')
    const event = { messageId: message.id, text: text.slice(0, LABEL_CHARS), isGoalRound: sender === 'goal' }
    this.#tell(agent.id, { kind: 'prompt', ...event })
  }

  /** Not at once: holding has yet to say whether the turn that ended was parked. */
  #lookSoon(sessionId: string): void {
    const { ctx, attempt } = this.#plugin
    const look = () => {
      const root = findAgent(ctx, sessionId)
      if (!root || root.status === 'running' || isSubagent(root.session) || holds.view(root).parkedTask) return
      if (!isGoalArmed(ctx, root) && !this.running().includes(sessionId)) this.#rest(root, [])
    }
    setImmediate(() => attempt('see whether a task has ended', look))
  }

  #rest(root: Agent, claimed: UserMessage[]): void {
    const waiting = [...claimed, ...waitingIn(root)].map(({ id }) => id)
    this.#tell(root.id, { kind: 'rest', outcome: this.#outcomes.get(root.id) ?? 'stopped', waiting })
  }

  #tell(sessionId: string, event: MeterEvent): void {
    if (!this.#gate.isOn || !this.#gate.window.meter({ sessionId, event, now: Date.now() })) return
    this.#gate.saveSpend()
    this.#gate.lookAgain()
  }

  #compact(): void {
    if (Math.abs(Date.now() - this.#compactedAt) < DAY_MS) return
    this.#compactedAt = Date.now()
    this.#plugin.attempt('tidy the record of costs', () => this.#gate.window.compactSpend(Date.now()))
  }
}

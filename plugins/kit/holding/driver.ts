// Turns the host's events into inputs for each agent's hold.

import { isShuttingDown } from '../host/adapter/parking.ts'
import { parentOf } from '../host/adapter/subagents.ts'
import type { Agent } from '../host/dsh.ts'
import { gate } from './gate.ts'
import { HeldAgent, type HoldingPlugin } from './held-agent.ts'
import { activeDriver, type Driver, freeView, registry } from './registry.ts'

export function startDriver(plugin: HoldingPlugin): Driver & { stop(): void } {
  const { ctx } = plugin
  const agents = plugin.service('agents')
  const known = new Map<string, HeldAgent>()
  const isActive = () => activeDriver() === driver && !isShuttingDown(ctx)

  function held(agent: Agent): HeldAgent {
    const existing = known.get(agent.id)
    if (existing?.agent === agent) return existing
    const parent = parentOf(ctx, agent)
    const created = new HeldAgent(plugin, agent, parent && held(parent), isActive)
    known.set(agent.id, created)
    created.handle({ type: 'loaded' })
    return created
  }

  function changed(agent?: Agent): void {
    if (!isActive()) return
    // All are known first, so that a parent can see its running subagents.
    const all = (agent ? [agent] : agents.list().toReversed()).map(held)
    for (const root of new Set(all.map((each) => each.root))) {
      plugin.attempt(`hold ${root.agent.id}`, () => root.handle({ type: 'changed' }))
    }
  }

  // Outermost, so that a held step is not compacted, and no listener copies a resumed step's empty
  // list. Presets add their listeners with each agent, so we step in front again at each run.
  const standAtGate = () =>
    ctx.on('agent/pre-step', (step, next) => (activeDriver() === driver ? driver.gate(step, next) : next()), {
      prepend: true,
    })
  let leaveGate = standAtGate()

  function statusChanged(agent: Agent, status: Agent['status']): void {
    const self = held(agent)
    if (status === 'running') {
      leaveGate()
      leaveGate = standAtGate()
      self.handle({ type: self.root.reviving.delete(agent.id) ? 'revived' : 'runStarting' })
    } else self.handle({ type: 'changed' })
    if (self.root === self) return
    self.root.handle(status === 'idle' ? { type: 'subagentFinished', id: agent.id } : { type: 'changed' })
  }

  /** An error that escaped a listener would fail the agent's turn. */
  function whenActive<Args extends unknown[]>(listener: (...args: Args) => void): (...args: Args) => void {
    return (...args) => {
      if (isActive()) plugin.attempt('hold a session', () => listener(...args))
    }
  }

  const driver: Driver & { stop(): void } = {
    view: (agent) => (isActive() ? held(agent).root.view() : freeView()),
    changed,
    request: (agent, holder) => held(agent).root.handle({ type: 'request', holder }),
    withdraw: (agent, holder) => held(agent).root.handle({ type: 'withdraw', holder }),
    dropTask: (agent) => held(agent).root.handle({ type: 'dropTask' }),
    carry(from, to) {
      const { armed, latched } = held(from).state()
      held(to).handle({ type: 'inherit', armed, latched })
    },
    retire: (agent) => held(agent).handle({ type: 'retire' }),
    gate: (step, next) => gate(plugin, () => held(step.agent), step, next),
    stop() {
      for (const each of known.values()) {
        each.stir()
        if (each.root !== each || !each.wasHeld) continue
        for (const listener of registry().listeners) plugin.attempt('report a hold', () => listener(each.agent.id))
      }
      known.clear()
    },
  }

  ctx.on(
    'agent/created',
    whenActive(({ agent }) => {
      const self = held(agent)
      // Work may go on only once the host has finished loading the session.
      setImmediate(whenActive(() => known.get(agent.id) === self && self.handle({ type: 'changed' })))
    }),
  )
  ctx.on('agent/disposed', ({ agent }) => {
    const self = known.get(agent.id)
    if (self?.agent !== agent) return
    self.root.descendants.delete(self)
    known.delete(agent.id)
  })
  // First, or a goal would start its next round before we saw the agent go idle.
  ctx.on(
    'agent/status',
    whenActive(({ agent, status }) => statusChanged(agent, status)),
    { prepend: true },
  )
  ctx.on('session/event', (session, event) => {
    const self = known.get(session.id)
    if (self?.agent.session === session) self.record(event)
  })
  return driver
}

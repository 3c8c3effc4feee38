// Turns the host's events into inputs for each agent's hold.

import { liveAgents } from '../host/adapter/agents.ts'
import { isShuttingDown } from '../host/adapter/process.ts'
import { beforeRetry } from '../host/adapter/retries.ts'
import { senderOf } from '../host/adapter/senders.ts'
import { onShutdown, refillAfterSweep } from '../host/adapter/shutdown.ts'
import type { Agent } from '../host/dsh.ts'
import { hasFailed } from '../host/health.ts'
import { thisRelease } from '../host/release.ts'
import type { HoldInput } from './addon.d.ts'
import { gateRetry, gateStep } from './gate.ts'
import { type HeldAgent, type HoldingPlugin, saving } from './held-agent.ts'
import { KnownAgents } from './known-agents.ts'
import { activeDriver, type Driver, freeView, registry } from './registry.ts'

export function startDriver(plugin: HoldingPlugin, keepsAll: boolean, isHolders: boolean): Driver {
  const { ctx } = plugin
  // A holder needs no such check, since all of it turns off with the seams that custody needs.
  const isFirst = () => activeDriver() === driver && (isHolders || !hasFailed('custody'))
  const isActive = () => isFirst() && !isShuttingDown(ctx)
  const known = new KnownAgents(plugin, isActive)
  const tellRoot = (agent: Agent, input: HoldInput) => known.whenKnown(agent, ({ root }) => root.handle(input))

  function changed(agent?: Agent): void {
    if (!isActive()) return
    const agents = agent ? [agent] : liveAgents(ctx).toReversed()
    function lookAgain(): void {
      for (const root of new Set(agents.flatMap(({ session }) => known.of(session)?.root ?? []))) {
        plugin.attempt(`hold ${root.agent.id}`, () => root.handle({ type: 'changed' }))
      }
    }
    // All are known first, so that a parent can see its running subagents.
    const loading = agents.flatMap((each) => known.load(each) ?? [])
    if (loading.length === 0) lookAgain()
    else void Promise.allSettled(loading).then(lookAgain)
  }

  // Outermost, so that a held step is not compacted, and no listener copies a resumed step's empty
  // list. Presets add their listeners with each agent, so we step in front again at each run.
  const standAtGate = () =>
    ctx.on('agent/pre-step', (step, next) => (isFirst() ? driver.gate(step, next) : next()), {
      prepend: true,
    })
  let leaveGate = standAtGate()

  function statusChanged(self: HeldAgent, status: Agent['status']): void {
    const { id } = self.agent
    if (status === 'running') self.handle({ type: self.root.actions.reviving.delete(id) ? 'revived' : 'runStarting' })
    else self.handle({ type: 'changed' })
    if (self.root === self) return
    self.root.handle(status === 'idle' ? { type: 'subagentFinished', id } : { type: 'changed' })
  }

  const driver: Driver = {
    release: thisRelease(),
    isHolders,
    keepsAll,
    load: (agent) => (isFirst() ? known.load(agent) : undefined),
    view(agent) {
      if (!isActive()) return freeView()
      if (!known.of(agent.session)) changed(agent)
      return known.of(agent.session)?.root.view() ?? freeView()
    },
    changed,
    request: (agent, holder) => tellRoot(agent, { type: 'request', holder }),
    withdraw: (agent, holder) => tellRoot(agent, { type: 'withdraw', holder }),
    resume: (agent, holder) => tellRoot(agent, { type: 'resume', holder }),
    holdFor: (agent, outage) => tellRoot(agent, { type: 'failed', outage }),
    stopWaiting: (agent) => tellRoot(agent, { type: 'stopWaiting' }),
    stopTask: (agent) => tellRoot(agent, { type: 'stopTask' }),
    dropTask: (agent) => tellRoot(agent, { type: 'dropTask' }),
    carry: (from, to, recorded) =>
      known.whenKnown(from, (old) => {
        const now = old.state()
        const armed = [...now.armed, ...(recorded?.armed ?? [])]
        const latched = [...now.latched, ...(recorded?.latched ?? [])]
        for (const holder of registry().holders.values())
          plugin.attempt('report a move', () => holder.onMove?.(from, to))
        tellRoot(to, { type: 'inherit', armed, latched })
      }),
    retire: (agent) => tellRoot(agent, { type: 'retire' }),
    async gate(step, next) {
      await known.load(step.agent)
      const self = known.of(step.agent.session)
      return self ? gateStep(plugin, self, step, next) : next()
    },
    async gateRetry(agent, signal) {
      await known.load(agent)
      const self = known.of(agent.session)
      if (self) await gateRetry(plugin, self, signal)
    },
    saved: () => Promise.all([...saving].map((saver) => saver.tried())),
    stop() {
      for (const each of known.all()) {
        each.stir()
        known.forget(each.agent)
        // Not at once: the driver that takes over may not be ready to be asked.
        if (!each.reports.isFree) queueMicrotask(() => each.reports.tellListeners())
      }
    },
  }

  onShutdown(plugin, () => {
    for (const each of isFirst() ? known.all() : []) {
      plugin.attempt(`keep the messages of ${each.agent.id}`, () => {
        if (each.close() && each.root === each)
          refillAfterSweep(each.agent, (message) => senderOf(message) === 'person')
      })
    }
  })
  if (isHolders) beforeRetry(ctx, (agent, signal) => isFirst() && driver.gateRetry(agent, signal))

  ctx.on('agent/created', async ({ agent }) => {
    if (!isActive()) return
    await known.load(agent)
    // Work may go on only once the host has finished loading the session.
    setImmediate(() => plugin.attempt('hold a session', () => known.of(agent.session)?.handle({ type: 'changed' })))
  })
  ctx.on('agent/disposed', ({ agent }) => known.forget(agent))
  // First, or a goal would start its next round before we saw the agent go idle.
  ctx.on(
    'agent/status',
    ({ agent, status }) => {
      if (!isActive()) return
      if (status === 'running') {
        leaveGate()
        leaveGate = standAtGate()
      }
      // The status would be stale by the time that the log is read, and the gate waits for that anyway.
      if (known.load(agent)) changed(agent)
      else known.whenKnown(agent, (self) => statusChanged(self, status))
    },
    { prepend: true },
  )
  ctx.on('session/event', (session, event) => known.of(session)?.record(event))
  return driver
}

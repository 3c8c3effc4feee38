// Turns the host's events into inputs for each agent's hold.

import { liveAgents } from '../host/adapter/agents.ts'
import { onArchiveChange } from '../host/adapter/archive.ts'
import { isShuttingDown } from '../host/adapter/process.ts'
import { beforeRetry } from '../host/adapter/retries.ts'
import { senderOf } from '../host/adapter/senders.ts'
import { onShutdown, refillAfterSweep } from '../host/adapter/shutdown.ts'
import type { Agent } from '../host/dsh.ts'
import { hasFailed } from '../host/health.ts'
import { thisRelease } from '../host/release.ts'
import type { HoldInput } from './addon.d.ts'
import { type HeldAgent, type HoldingPlugin, saving } from './held-agent.ts'
import { KnownAgents } from './known-agents.ts'
import { activeDriver, type Driver, freeView, registry } from './registry.ts'
import { judgeRetry, judgeStep } from './verdicts.ts'

export function startDriver(plugin: HoldingPlugin, keepsAll: boolean, isOfHolder: boolean): Driver {
  const { ctx } = plugin
  // A holder's whole plugin turns off if a seam of custody fails. The other plugins stay on, so they must check.
  const isFirst = () => activeDriver() === driver && (isOfHolder || !hasFailed('custody'))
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
    // Every agent is loaded before any is looked at, so that a parent can see its running subagents.
    const loading = agents.flatMap((each) => known.load(each) ?? [])
    if (loading.length === 0) lookAgain()
    else void Promise.allSettled(loading).then(lookAgain)
  }

  // Our listener must be the first. Otherwise the host could compact the history for a step that is then held, and
  // another listener could replace the empty list of a resumed step. Each new agent adds listeners, so ours is moved
  // to the front again at each run.
  const listenFirst = () =>
    ctx.on('agent/pre-step', (step, next) => (isFirst() ? driver.gate(step, next) : next()), {
      prepend: true,
    })
  let stopListening = listenFirst()

  function statusChanged(self: HeldAgent, status: Agent['status']): void {
    const { id } = self.agent
    if (status === 'running') self.handle({ type: self.root.actions.reviving.delete(id) ? 'revived' : 'runStarting' })
    else self.handle({ type: 'changed' })
    if (self.root === self) return
    self.root.handle(status === 'idle' ? { type: 'subagentFinished', id } : { type: 'changed' })
  }

  const driver: Driver = {
    release: thisRelease(),
    isOfHolder,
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
        const inherit = () => tellRoot(to, { type: 'inherit', armed, latched })
        // A failure stops the move, since paused work could start. With no hold to pass on, there is no such risk.
        if (armed.length + latched.length > 0) inherit()
        else plugin.attempt('hold a session', inherit)
      }),
    retire: (agent) => tellRoot(agent, { type: 'retire' }),
    async gate(step, next) {
      await known.load(step.agent)
      const self = known.of(step.agent.session)
      return self ? judgeStep(plugin, self, step, next) : next()
    },
    async judgeRetry(agent, signal) {
      await known.load(agent)
      const self = known.of(agent.session)
      if (self) await judgeRetry(plugin, self, signal)
    },
    saved: () => Promise.all([...saving].map((saver) => saver.tried())),
    stop() {
      for (const each of known.all()) {
        each.wakeWaiting()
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
  if (isOfHolder) beforeRetry(ctx, (agent, signal) => isFirst() && driver.judgeRetry(agent, signal))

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
        stopListening()
        stopListening = listenFirst()
      }
      // The status would be stale by the time that the log is read, and no step begins before then anyway.
      if (known.load(agent)) changed(agent)
      else known.whenKnown(agent, (self) => statusChanged(self, status))
    },
    { prepend: true },
  )
  onArchiveChange(ctx, () => {
    for (const each of known.all()) plugin.attempt('hold a session', () => isActive() && each.followArchive())
  })
  ctx.on('session/event', (session, event) => known.of(session)?.record(event))
  return driver
}

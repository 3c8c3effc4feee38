// Keeps the addon's roster in step with the host, and tells the page when it should look again.

import { isDeepStrictEqual } from 'node:util'
import { openSession } from '../../kit/holding/open-session.ts'
import { holds, onCopy } from '../../kit/holding/registry.ts'
import { liveAgents } from '../../kit/host/adapter/agents.ts'
import { archivedSessions, onArchiveChange } from '../../kit/host/adapter/archive.ts'
import { watchOpenAsks } from '../../kit/host/adapter/asks.ts'
import { withoutFinishedTools } from '../../kit/host/adapter/event-shapes.ts'
import { readSession, withEvents } from '../../kit/host/adapter/events.ts'
import { isShuttingDown } from '../../kit/host/adapter/process.ts'
import { isHidden } from '../../kit/host/adapter/session-list.ts'
import { parentOf, rootOf } from '../../kit/host/adapter/subagents.ts'
import type { Agent, SessionEvent } from '../../kit/host/dsh.ts'
import { trySeam } from '../../kit/host/health.ts'
import type { Plugin } from '../../kit/host/plugin.ts'
import type { Settings } from '../../kit/settings/settings.ts'
import type { Receipt, SessionRef } from '../addon.d.ts'
import type { AlertsReply, ListedRow, SignalReply } from '../replies.ts'
import { carryOut } from './actions.ts'
import { openAlerts } from './alerts.ts'
import type { Backlog } from './backlog.ts'
import { holdFacts, reportHold } from './holds.ts'
import { openStored } from './stored.ts'

export interface Sessions {
  rows(): Promise<ListedRow[]>
  signal(): Promise<SignalReply>
  alerts(seen: string | null, signal: AbortSignal): Promise<AlertsReply>
  /** Updates alerts and reminders at once, and resolves when the reminders are saved. It never fails. */
  refreshNow(): Promise<void>
  receipts(session: SessionRef): Promise<Receipt[]>
  /** The agent of a session that is not archived. A stored session is loaded, as when the page opens it. */
  agentOf(session: SessionRef): Promise<Agent>
}

export function followSessions(plugin: Plugin, backlog: Backlog, settings: Settings): Sessions {
  const { ctx } = plugin
  const { steer } = backlog
  const kinds = new Set(steer.eventKinds())
  const stepKinds = new Set(steer.stepKinds())
  const needed = (events: readonly SessionEvent[]) => withoutFinishedTools(events).filter(({ type }) => kinds.has(type))
  const followed = new Map<string, Agent>()
  const askOf = watchOpenAsks(plugin, factsChanged)
  const stored = openStored(plugin, steer, changed)
  const alerts = openAlerts(plugin, steer, settings, { onDeadline: changed, onChange: plugin.changed })
  /** The top-level sessions whose hold has changed since the last refresh. */
  const changedHolds = new Set<string>()
  /** The sessions whose steps need no refresh unless a panel is open, as the last refresh found them. */
  let onlyWorking: string[] = []
  let nextRefresh: NodeJS.Immediate | undefined
  let isStopped = false
  let archived: unknown
  let lastSignal: SignalReply | undefined
  /** Whether a panel has read the list or some receipts since the last refresh, and so is open. */
  let isPanelOpen = false

  /** The refresh is put off, because changes come in bursts, and a holder may report a hold before it can describe it. */
  function changed(): void {
    if (!isStopped) nextRefresh ??= setImmediate(() => plugin.attempt('look at the sessions', refresh))
  }

  function refresh(): void {
    clearImmediate(nextRefresh)
    nextRefresh = undefined
    // A shutdown stops every session and empties its inbox. Refreshing then would erase the reminders.
    if (isStopped || trySeam('root context', () => isShuttingDown(ctx))) return
    readArchived()
    for (const agent of changedHolds.size > 0 ? followed.values() : []) {
      if (changedHolds.has(rootOf(ctx, agent).id)) readFacts(agent)
    }
    changedHolds.clear()
    const poll = alerts.poll()
    onlyWorking = poll.onlyWorking
    if (poll.needsSaving) stored.saveReminders()
    const signal = readSignal()
    // With no panel open, the page is told only when the launcher would look different.
    if (isPanelOpen || !isDeepStrictEqual(signal, lastSignal)) plugin.changed()
    lastSignal = signal
    isPanelOpen = false
  }

  function readSignal(): SignalReply {
    return { signal: steer.signal(), needing: steer.needing() }
  }

  async function follow(agent: Agent): Promise<void> {
    const isFollowed = () => followed.get(agent.id) === agent
    if (isFollowed() || isHidden(agent.session.header)) return
    await withEvents(ctx, agent.session, (events) => {
      // Another caller may have been waiting for the same log.
      if (isFollowed()) return
      steer.open({ header: agent.session.header, events: needed(events) })
      followed.set(agent.id, agent)
      factsChanged(agent.id)
    })
  }

  function readFacts(agent: Agent): void {
    const open = askOf(agent.id)
    const asking = open && { asking: open.ask, asked: open.words }
    const facts = { running: agent.status === 'running', ...holdFacts(agent), ...asking }
    steer.handleFacts({ sessionId: agent.id, facts, now: Date.now() })
  }

  function factsChanged(sessionId: string): void {
    const agent = followed.get(sessionId)
    if (!agent) return
    readFacts(agent)
    changed()
  }

  function readArchived(): void {
    const ids = archivedSessions(ctx)
    if (ids !== archived) steer.handleArchived([...ids])
    archived = ids
  }

  async function passOnUndelivered(sourceId: string, to: Agent): Promise<void> {
    if (followed.has(sourceId)) return carryOut(to, steer.passOn(sourceId))
    const { header, events } = await readSession(ctx, sourceId)
    carryOut(to, await steer.passOnStored({ header, events: needed(events) }))
  }

  async function agentOf(session: SessionRef): Promise<Agent> {
    readArchived()
    steer.checkSession(session)
    const agent = followed.get(session.sessionId) ?? (await openSession(ctx, session.sessionId))
    await follow(agent)
    // A work window's hold begins by the clock, with no event, so the facts may be out of date.
    readFacts(agent)
    return agent
  }

  ctx.on('agent/created', ({ agent }) => follow(agent))
  ctx.on('agent/status', ({ agent }) => factsChanged(agent.id))
  ctx.on('agent/disposed', ({ agent }) => {
    if (followed.get(agent.id) !== agent) return
    followed.delete(agent.id)
    const parent = parentOf(ctx, agent)
    const unread = parent ? steer.passToParent(agent.id) : []
    steer.close(agent.id)
    changed()
    if (parent && unread.length > 0 && !isShuttingDown(ctx)) carryOut(parent, unread)
  })
  ctx.on('session/event', (session, event) => {
    if (!kinds.has(event.type) || followed.get(session.id)?.session !== session) return
    backlog.add(session.id, event)
    if (isPanelOpen || !stepKinds.has(event.type) || !onlyWorking.includes(session.id)) changed()
  })
  ctx.effect(() => onCopy(passOnUndelivered))
  onArchiveChange(ctx, changed)
  ctx.effect(() =>
    holds.subscribe((rootId) => {
      changedHolds.add(rootId)
      changed()
    }),
  )
  ctx.effect(() => () => {
    isStopped = true
    clearImmediate(nextRefresh)
  })
  for (const agent of liveAgents(ctx)) plugin.attempt('follow a session', () => follow(agent))

  return {
    agentOf,
    async signal() {
      await stored.listIfNeeded()
      readArchived()
      return readSignal()
    },
    async alerts(seen, signal) {
      await stored.listIfNeeded()
      return alerts.next(seen, signal)
    },
    refreshNow() {
      plugin.attempt('look at the sessions', refresh)
      return stored.saved()
    },
    async rows() {
      await stored.list()
      readArchived()
      followed.forEach(readFacts)
      isPanelOpen = true
      return steer.rows().map((row) => {
        const isAtRest = row.needs === 'interrupted' || row.activity.kind === 'held' || row.activity.kind === 'failed'
        const agent = isAtRest && followed.get(row.sessionId)
        return { ...row, ...(agent ? reportHold(agent) : { notes: [], actions: [] }) }
      })
    },
    async receipts(session) {
      await agentOf(session)
      isPanelOpen = true
      return steer.receipts(session)
    },
  }
}

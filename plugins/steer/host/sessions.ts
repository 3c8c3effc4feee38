// Keeps the addon's roster in step with the host, and tells the page when it should look again.

import { openSession } from '../../kit/holding/open-session.ts'
import { holds, onCopy } from '../../kit/holding/registry.ts'
import { liveAgents } from '../../kit/host/adapter/agents.ts'
import { archivedSessions, onArchiveChange } from '../../kit/host/adapter/archive.ts'
import { watchAsks } from '../../kit/host/adapter/asks.ts'
import { withoutFinishedTools } from '../../kit/host/adapter/event-shapes.ts'
import { readSession, withEvents } from '../../kit/host/adapter/events.ts'
import { isHidden, listSessions } from '../../kit/host/adapter/session-list.ts'
import type { Agent, SessionEvent } from '../../kit/host/dsh.ts'
import type { Plugin } from '../../kit/host/plugin.ts'
import type { Receipt, Services, SessionRef, SessionRow, Signal } from '../addon.d.ts'
import { carryOut } from './actions.ts'

export type Steer = Services['steer']['methods']

export interface Sessions {
  rows(): Promise<SessionRow[]>
  signal(): Signal
  receipts(session: SessionRef): Promise<Receipt[]>
  /** The agent of a session that takes input. A stored session is loaded, as when the page opens it. */
  agentOf(session: SessionRef): Promise<Agent>
}

export function followSessions(plugin: Plugin, steer: Steer): Sessions {
  const { ctx } = plugin
  const kinds = new Set(steer.eventKinds())
  const needed = (events: readonly SessionEvent[]) => withoutFinishedTools(events).filter(({ type }) => kinds.has(type))
  const followed = new Map<string, Agent>()
  const askOf = watchAsks(plugin, factsChanged)
  let stored: Promise<unknown> | undefined
  let archived: unknown
  let lastSignal = steer.signal()
  let panelIsCurrent = false

  /** With no panel open, a page hears only of a change to the dot. */
  function changed(): void {
    const signal = steer.signal()
    if (panelIsCurrent || signal !== lastSignal) plugin.changed()
    lastSignal = signal
    panelIsCurrent = false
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
    const asking = askOf(agent.id)
    const facts = { running: agent.status === 'running', holders: holds.view(agent).holders, ...(asking && { asking }) }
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
    // A work window begins to hold by the clock, with no event.
    readFacts(agent)
    return agent
  }

  ctx.on('agent/created', ({ agent }) => follow(agent))
  ctx.on('agent/status', ({ agent }) => factsChanged(agent.id))
  ctx.on('agent/disposed', ({ agent }) => {
    if (followed.get(agent.id) !== agent) return
    followed.delete(agent.id)
    steer.close(agent.id)
    changed()
  })
  ctx.on('session/event', (session, event) => {
    if (!kinds.has(event.type) || followed.get(session.id)?.session !== session) return
    steer.handleEvent({ sessionId: session.id, event })
    changed()
  })
  ctx.effect(() => onCopy(passOnUndelivered))
  onArchiveChange(ctx, plugin.changed)
  ctx.effect(() => holds.subscribe(factsChanged))
  for (const agent of liveAgents(ctx)) plugin.attempt('follow a session', () => follow(agent))

  return {
    agentOf,
    signal() {
      readArchived()
      lastSignal = steer.signal()
      return lastSignal
    },
    async rows() {
      stored ??= listSessions(ctx).then(steer.handleStored)
      await stored.catch((error) => {
        stored = undefined
        throw error
      })
      readArchived()
      followed.forEach(readFacts)
      panelIsCurrent = true
      return steer.rows()
    },
    async receipts(session) {
      await agentOf(session)
      panelIsCurrent = true
      return steer.receipts(session)
    },
  }
}

// Starts a session from events that the caller chose. The host's own fork keeps whole turns only,
// and leaves the next prompt in the queue.

import { rm } from 'node:fs/promises'
import { basename, dirname } from 'node:path'
import type { Agent, Context, Json, Session, SessionHeader } from '../dsh.ts'
import { absent, ignored, useSeam } from '../health.ts'
import { messageIdIn } from './event-shapes.ts'
import { readSession } from './events.ts'
import { type ModelChoice, selectWithoutDefault } from './model-choice.ts'
import { rootContext } from './process.ts'

declare module '../dsh.ts' {
  interface HostServices {
    sessionPersistence: { locate?(header: SessionHeader): { kind: string; path: string } | undefined }
    agentPresets: { mount(agentCtx: unknown, preset: string): Promise<unknown> }
  }
}

type NewEvent = { type: string; data: unknown }

export interface Fork {
  id: string
  parent: SessionHeader
  /** Numbered from 0, with no turn left open. */
  seed: readonly NewEvent[]
  preset: string | undefined
  model: ModelChoice | undefined
}

export interface ForkedAgent {
  agent: Agent
  /** Drops the agent and its log from memory. The session stays on disk. */
  dispose(): Promise<void>
}

type AgentFactory = { create(options: object): Promise<ForkedAgent> }

export function forkSession(ctx: Context, { id, parent, seed, preset, model }: Fork): Promise<ForkedAgent> {
  // An agent ends with the context that created it, and this one must outlive the plugin.
  const root = rootContext(ctx)
  const mountPreset = (agentCtx: unknown, preset: string) =>
    useSeam('agentPresets', async () => (root.get('agentPresets') ?? absent('agentPresets')).mount(agentCtx, preset))

  return useSeam('agents.create', async () => {
    const fork = await (root.get('agents') as unknown as AgentFactory).create({
      sessionId: id,
      seed,
      // Each host reads its own way of saying where the inherited events end, and ignores the other's.
      inheritedEventCount: seed.length,
      meta: { cwd: parent.cwd, parentSession: parent.id, agentPreset: preset, isSeeded: true, seedLength: seed.length },
      agentOptions: { ...model },
      async setup(agentCtx: unknown) {
        if (preset) await mountPreset(agentCtx, preset)
      },
    })
    // Some hosts use the agent's options only as a fallback, and their picker would show the default model.
    if (model) selectWithoutDefault(fork.agent, model)
    return fork
  })
}

/** Throws unless the session begins with `seed`. A host that no longer takes a seed may make an empty session. */
export async function checkHistory(ctx: Context, sessionId: string, seed: readonly NewEvent[]): Promise<void> {
  const { events } = await readSession(ctx, sessionId)
  const isKept = ({ type, data }: NewEvent, at: number) =>
    events[at]?.type === type && messageIdIn(events[at]) === messageIdIn({ data: data as Json })
  if (!seed.every(isKept)) ignored('agents.create', 'the new session lacks the history that it was given')
}

/** Adds events that carry no message, such as a title or a mode, to a live session. */
export function appendEvents(session: Session, events: readonly NewEvent[]): void {
  const log = session as Session & { append(type: string, data: unknown): unknown }
  for (const { type, data } of events) {
    const before = session.seq
    useSeam('session.append', () => log.append(type, data))
    if (session.seq === before) ignored('session.append')
  }
}

/** Deletes the log of a fork of ours that is not in memory. Hosts have no call for it, but say where the log is. */
export async function removeStoredCopy(ctx: Context, header: SessionHeader): Promise<void> {
  const store = ctx.get('sessionPersistence')
  const log = useSeam('log location', () => (store?.locate ? store.locate(header) : absent('log location')))
  const folder = log?.kind === 'jsonl' ? dirname(log.path) : ''
  if (basename(folder) === header.id) await rm(folder, { recursive: true })
}

// Starts a session from events that the caller chose. The host's own fork keeps whole turns only,
// and leaves the next prompt in the queue.

import { Failure } from '../../failure.ts'
import type { Agent, Context, Session, SessionHeader } from '../dsh.ts'
import type { ModelChoice } from './model-choice.ts'

declare module '../dsh.ts' {
  interface Context {
    readonly root: Context
  }
  interface HostServices {
    agentPresets: { mount(agentCtx: Context, preset: string): Promise<unknown> }
  }
}

export interface Fork {
  id: string
  parent: SessionHeader
  /** Numbered from 0, with no turn left open. */
  seed: readonly object[]
  preset: string | undefined
  model: ModelChoice | undefined
}

export interface ForkedAgent {
  agent: Agent
  /** Drops the agent and its log from memory. The session stays on disk. */
  dispose(): Promise<void>
}

type AgentFactory = { create?(options: object): Promise<ForkedAgent> }

export async function forkSession(ctx: Context, { id, parent, seed, preset, model }: Fork): Promise<ForkedAgent> {
  // An agent ends with the context that created it, and this one must outlive the plugin.
  const { root } = ctx
  const agents = root.get('agents') as AgentFactory | undefined
  if (!agents?.create) throw new Failure('host-unsupported', 'this DSH does not let plugins create agents', 501)
  return agents.create({
    sessionId: id,
    seed,
    // Each host reads its own way of saying where the inherited events end, and ignores the other's.
    inheritedEventCount: seed.length,
    meta: { cwd: parent.cwd, parentSession: parent.id, agentPreset: preset, isSeeded: true, seedLength: seed.length },
    agentOptions: { ...model },
    async setup(agentCtx: Context) {
      if (preset) await root.get('agentPresets')?.mount(agentCtx, preset)
    },
  })
}

/** Adds events that carry no message, such as a title or a mode, to a live session. */
export function appendEvents(session: Session, events: readonly { type: string; data: unknown }[]): void {
  const log = session as Session & { append(type: string, data: unknown): unknown }
  for (const { type, data } of events) log.append(type, data)
}

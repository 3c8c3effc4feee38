// Looks for the seams that a plugin needs before it uses them, so that it promises nothing it cannot do.

import { type Feature, featuresOf, type PluginName, SEAMS, type Seam } from '../../seams.ts'
import type { Agent, Context } from '../dsh.ts'
import { absent, seamError, seamFailed, seamFailures, useSeam } from '../health.ts'
import { liveAgents } from './agents.ts'
import { whenBooted } from './other-plugins.ts'
import { isHeadless, rootContext } from './process.ts'

type Checks<Subject> = Partial<Record<Seam, (subject: Subject) => unknown>>

function has(owner: object | undefined, ...methods: string[]): boolean {
  return methods.every((method) => typeof (owner as Record<string, unknown> | undefined)?.[method] === 'function')
}

/** The seams that this table leaves out cannot be looked for, or belong to services that a host need not have. */
const OF_HOST: Checks<Context> = {
  'root context': rootContext,
  agents: (ctx) => has(ctx.get('agents'), 'get', 'list'),
  'agents.create': (ctx) => has(ctx.get('agents'), 'create'),
  sessions: (ctx) => has(ctx.get('sessions'), 'get'),
  'sessions.flush': (ctx) => has(ctx.get('sessions'), 'flush'),
  'session loading': (ctx) => has(ctx.get('sessionController'), 'resolveAgent') || ctx.get('apiProxy'),
  'session list': (ctx) => has(ctx.get('sessionController'), 'list') || ctx.get('apiProxy'),
  archiving: (ctx) => has(ctx.get('workspaceRegistry'), 'archiveSession'),
  workspaces: (ctx) => has(ctx.get('workspaceRegistry'), 'list'),
  commands: (ctx) => has(ctx.get('commands'), 'register'),
  systemPrompt: (ctx) => has(ctx.get('systemPrompt'), 'section', 'variable'),
  userQuestions: (ctx) => has(ctx.get('userQuestions'), 'ask'),
  routes: (ctx) => ctx.get('connection'),
}

const OF_AGENT: Checks<Agent> = {
  'agent.cancel': (agent) => has(agent, 'cancel'),
  'agent.inbox': ({ inbox }) => has(inbox, 'splice', 'remove', 'replace'),
  'agent.send': (agent) => has(agent, 'send'),
  'agent.whenIdle': (agent) => has(agent, 'whenIdle'),
}

function lacking<Subject>(checks: Checks<Subject>, subject: Subject, matters: (seam: Seam) => boolean): Seam[] {
  return (Object.keys(checks) as Seam[]).filter((seam) => matters(seam) && !checks[seam]?.(subject))
}

/** Throws unless the host has what the whole plugin needs. An agent's seams are checked with the first agent. */
export function checkVitalSeams(ctx: Context, plugin: PluginName): void {
  const isVital = (seam: Seam) => SEAMS[seam].features.includes(plugin)
  lacking(OF_HOST, ctx, isVital).forEach(absent)
  if (!isVital('agents')) return

  const checkAgent = (agent: Agent) => lacking(OF_AGENT, agent, isVital).forEach(absent)
  const [first] = liveAgents(ctx)
  if (first) checkAgent(first)
  const stop = ctx.on('agent/created', ({ agent }) => {
    stop()
    checkAgent(agent)
  })
}

/** Reports the parts of a plugin that the host cannot serve. A headless run has no use for most of them. */
export async function checkParts(ctx: Context, plugin: PluginName): Promise<void> {
  const missing = () => lacking(OF_HOST, ctx, (seam) => featuresOf(plugin, seam).length > 0)
  if (isHeadless(ctx) || missing().length === 0) return
  await whenBooted(ctx)
  for (const seam of missing()) seamFailed({ seam, how: 'absent' })
}

/** Throws if a feature is bound to fail, so that nothing is stopped or changed for it. */
export function requireFeature(ctx: Context, agent: Agent, feature: Feature): void {
  const isNeeded = (seam: Seam) => SEAMS[seam].features.includes(feature)
  useSeam('context', () => [...lacking(OF_HOST, ctx, isNeeded), ...lacking(OF_AGENT, agent, isNeeded)]).forEach(absent)
  const lasting = seamFailures().find(({ seam, how }) => isNeeded(seam) && how === 'ignored')
  if (lasting) throw seamError(lasting)
}

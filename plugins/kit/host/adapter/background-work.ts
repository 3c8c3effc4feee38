// What a session has going besides its own turn: jobs, subagents and schedules.

import { setTimeout as sleep } from 'node:timers/promises'
import type { Agent, Context } from '../dsh.ts'
import { trySeam, useSeam } from '../health.ts'
import { cancelTurn, findAgent, liveAgents } from './agents.ts'
import type { Job } from './jobs.ts'
import { isSubagent } from './subagents.ts'

export interface BackgroundWork {
  /** `job`, `subagent`, `schedule`, or a kind that a later host adds. */
  kind: string
  label: string
}

type Activity = { kind: string; items?: { id: string; label?: string }[] }
type Dispatcher = {
  waterfall(name: string, request: object, last: () => Promise<Activity[]>): Promise<Activity[]>
  parallel(name: string, request: object): Promise<unknown>
}

/** A host gives a command a few seconds to end before it kills it. */
const STOP_MS = 5000

export function backgroundWork(ctx: Context, sessionId: string): Promise<BackgroundWork[]> {
  return useSeam('background work', () => findWork(ctx, sessionId))
}

async function findWork(ctx: Context, sessionId: string): Promise<BackgroundWork[]> {
  if (!tracksActivity(ctx)) {
    const agent = findAgent(ctx, sessionId)
    return [
      ...(agent ? runningJobs(ctx, agent) : []).map(({ label }) => ({ kind: 'job', label })),
      ...runningSubagents(ctx, sessionId).map(() => ({ kind: 'subagent', label: '' })),
    ]
  }
  const dispatcher = ctx.host as Dispatcher
  const activities = await dispatcher.waterfall('workspace/session-activity', { sessionId }, async () => [])
  return activities
    .filter(({ kind }) => kind !== 'turn')
    .flatMap(({ kind, items }) => items?.map(({ label = '' }) => ({ kind, label })) ?? [{ kind, label: '' }])
}

/** Does for an archived session what newer hosts do by themselves. */
export function stopBackgroundWork(ctx: Context, sessionId: string): void {
  const agent = findAgent(ctx, sessionId)
  if (!agent || tracksActivity(ctx)) return
  trySeam('background work', () => {
    for (const { id } of runningJobs(ctx, agent)) ctx.get('jobs')?.kill(id, agent, 'session archived')
  })
  for (const child of runningSubagents(ctx, sessionId)) cancelTurn(child)
}

/** Stops what archiving would, and waits a while for its jobs and subagents to be gone. */
export async function stopWorkNow(ctx: Context, sessionId: string): Promise<void> {
  const isBusy = async () => (await backgroundWork(ctx, sessionId)).some(({ kind }) => /^(job|subagent)$/.test(kind))
  if (!(await isBusy())) return
  stopBackgroundWork(ctx, sessionId)
  const stop = async () => (ctx.host as Dispatcher).parallel('workspace/session-stop', { sessionId })
  if (tracksActivity(ctx)) await useSeam('background work', stop)
  for (const end = performance.now() + STOP_MS; performance.now() < end && (await isBusy()); ) await sleep(25)
}

/** A host cannot be asked whether it sends activity events. They came in the same release as unarchiving. */
function tracksActivity(ctx: Context): boolean {
  return ctx.get('workspaceRegistry')?.unarchiveSession !== undefined
}

/** Lists the work on an older host. Newer ones are asked through their workspace events instead. */
function runningJobs(ctx: Context, agent: Agent): Job[] {
  const jobs = ctx.get('jobs')?.list(agent) ?? []
  return jobs.filter(({ ownerSession, status }) => ownerSession === agent.id && status === 'running')
}

export function runningSubagents(ctx: Context, sessionId: string): Agent[] {
  const subagents = liveAgents(ctx).filter(({ session }) => isSubagent(session))
  // A set visits what is added while it is being walked.
  const family = new Set([sessionId])
  for (const parent of family) {
    for (const { id, session } of subagents) if (session.header.parentSession === parent) family.add(id)
  }
  return subagents.filter(({ id, status }) => family.has(id) && status === 'running')
}

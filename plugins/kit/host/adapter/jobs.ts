// The commands that agents run in the background. No host keeps one through a restart.

import type { HoldJob } from '../../holding/addon.d.ts'
import type { Agent, Context, Dispose } from '../dsh.ts'
import { trySeam } from '../health.ts'

export type Job = { id: string; kind: string; label: string; status: string; owner?: string; ownerSession?: string }

declare module '../dsh.ts' {
  interface HostServices {
    jobs: {
      /** Hosts that have `events` know an owner by its id. */
      list(owner: Agent | string): Job[]
      kill(id: string, owner: Agent, reason: string): unknown
      events?: { subscribe(filter: { owners: 'all' }, listener: (event: { type: string }) => void): Dispose }
      onJobsChanged?(listener: () => void): Dispose
    }
  }
}

/** Those that have ended are listed too. A subagent that runs as a job is not. */
export function commandsOf(ctx: Context, agent: Agent): HoldJob[] {
  const service = ctx.get('jobs')
  const jobs = trySeam('jobs', () => service?.list(service.events ? agent.id : agent)) ?? []
  return jobs
    .filter(({ kind, owner, ownerSession }) => kind !== 'subagent' && (ownerSession ?? owner) === agent.id)
    .map(({ id, label, status }) => ({ id, label, running: status === 'running' || status === 'stopping' }))
}

/** Calls `listener` when any job starts or ends. */
export function onJobsChange(ctx: Context, listener: () => void): void {
  ctx.inject(['jobs'], (withJobs) => {
    const jobs = withJobs.get('jobs')
    const onEvent = ({ type }: { type: string }) => ['registered', 'settled'].includes(type) && listener()
    trySeam('jobs', () =>
      jobs?.events ? jobs.events.subscribe({ owners: 'all' }, onEvent) : jobs?.onJobsChanged?.(listener),
    )
  })
}

// Stops and starts a goal's rounds. A host without goals has none to stop.

import type { Agent, Context, Session } from '../dsh.ts'
import { trySeam, useSeam } from '../health.ts'
import { findAgent } from './agents.ts'
import { queuedBy } from './event-shapes.ts'

export interface Goal {
  id: string
  revision: number
  objective: string
  phase: 'active' | 'paused' | 'blocked' | 'complete'
  activation: 'armed' | 'disarmed'
  roundsStarted: number
  maxGoalRounds: number
}

export interface Goals {
  get(agent: Agent): Goal | undefined
  disarm(agent: Agent): unknown
  resume(agent: Agent, goal: { id: string; revision: number }): unknown
}

declare module '../dsh.ts' {
  interface HostServices {
    goals: Goals
  }
}

export function isGoalArmed(ctx: Context, agent: Agent): boolean {
  const goal = goalOf(ctx, agent)
  return goal?.phase === 'active' && goal.activation === 'armed'
}

/** Unlike pausing the goal, this logs nothing and cancels nothing. */
export function disarmGoal(ctx: Context, agent: Agent): void {
  trySeam('goals', () => ctx.get('goals')?.disarm(agent))
}

/** Leaves alone a goal that the person has paused meanwhile. */
export function rearmGoal(ctx: Context, agent: Agent): void {
  if (goalOf(ctx, agent)?.phase === 'active') resumeGoal(ctx, agent)
}

/** Also starts a goal that is paused or blocked, if it has rounds left. */
export function resumeGoal(ctx: Context, agent: Agent): void {
  const goal = goalOf(ctx, agent)
  if (!goal || goal.activation === 'armed' || goal.roundsStarted >= goal.maxGoalRounds) return
  useSeam('goals', () => ctx.get('goals')?.resume(agent, { id: goal.id, revision: goal.revision }))
}

function goalOf(ctx: Context, agent: Agent): Goal | undefined {
  const goalless = goallessIn(ctx)
  // The host throws for an agent that is not, or no longer, live.
  if (goalless.has(agent.session) || findAgent(ctx, agent.id) !== agent) return undefined
  return trySeam('goals', () => {
    const goals = ctx.get('goals')
    const goal = goals?.get(agent)
    if (goals && !goal) goalless.add(agent.session)
    return goal
  })
}

/** Each context has its own set, since the listener that keeps the set true ends with the context. */
const goallessByContext = new WeakMap<Context, WeakSet<Session>>()

/**
 * The sessions that are known to have no goal. Asking the host is slow, and is not needed again until
 * the log has an event that could have set one. An edit of the inbox cannot.
 */
function goallessIn(ctx: Context): WeakSet<Session> {
  const known = goallessByContext.get(ctx)
  if (known) return known
  const goalless = new WeakSet<Session>()
  goallessByContext.set(ctx, goalless)
  // First, so that no other listener is given the answer from before the event.
  ctx.on('session/event', (session, event) => queuedBy(event) || goalless.delete(session), { prepend: true })
  return goalless
}

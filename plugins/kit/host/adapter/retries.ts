// Steps in when a model request has failed, and before the host makes it again. A retry passes no `agent/pre-step`.

import type { Agent, Context } from '../dsh.ts'
import { isReply } from './event-shapes.ts'
import { chosenModel, type ModelChoice } from './model-choice.ts'

type Decision = { kind: 'retry' } | undefined
type HostFailure = { code?: string; message?: string; status?: number; providerRetryAfterMs?: number }

declare module '../dsh.ts' {
  interface Events {
    'agent/request-error'(
      request: { agent: Agent; signal: AbortSignal; provider?: string; failure?: HostFailure },
      next: () => Promise<Decision>,
    ): Promise<Decision>
  }
  interface Session {
    requestHeader?(): { config?: ModelChoice } | undefined
  }
}

export interface RequestFailure {
  agent: Agent
  signal: AbortSignal
  request: { provider: string; code: string; status: number | null; message: string; retryAfterMs: number | null }
}

/** `check` is called once the host has waited for its retry. It stops that by cancelling the turn. */
export function beforeRetry(ctx: Context, check: (agent: Agent, signal: AbortSignal) => unknown): void {
  ctx.on(
    'agent/request-error',
    async ({ agent, signal }, next) => {
      const decision = await next()
      if (decision?.kind === 'retry' && !signal.aborted) await check(agent, signal)
      return decision
    },
    { prepend: true },
  )
}

/** `decide` gives whether to make the request again. `askHost` gives the host's own answer, after its wait. */
export function onRequestFailure(
  ctx: Context,
  decide: (failure: RequestFailure, askHost: () => Promise<boolean>) => Promise<boolean>,
): void {
  ctx.on(
    'agent/request-error',
    async ({ agent, signal, provider = '', failure = {} }, next) => {
      const { code = '', message = '', status = null, providerRetryAfterMs: retryAfterMs = null } = failure
      const request = { provider, code, status, message: message.toWellFormed(), retryAfterMs }
      let ofHost: Decision
      const retries = await decide({ agent, signal, request }, async () => {
        ofHost = await next()
        return ofHost?.kind === 'retry'
      })
      return ofHost ?? (retries ? { kind: 'retry' } : undefined)
    },
    { prepend: true },
  )
}

/** Calls `listener` when a provider has given a whole reply. */
export function onAnswer(ctx: Context, listener: (sessionId: string, provider: string) => void): void {
  ctx.on('session/event', (session, event) => {
    if (!isReply(event)) return
    const { message, interrupted } = event.data as { message: { source: { provider?: string } }; interrupted?: true }
    if (!interrupted) listener(session.id, message.source.provider ?? '')
  })
}

/** Whether the picker shows another model than the latest request used. A step keeps its model through every retry. */
export async function hasPickedAnotherModel(ctx: Context, agent: Agent): Promise<boolean> {
  const picked = await chosenModel(ctx, agent).catch(() => undefined)
  const used = agent.session.requestHeader?.()?.config
  // If the host does not tell, the model is taken to differ. A wrong guess then costs only a new step.
  return !picked || !used || picked.provider !== used.provider || picked.model !== used.model
}

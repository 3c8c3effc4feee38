// Steps in before the host makes a failed request again. A retry passes no `agent/pre-step`.

import type { Agent, Context } from '../dsh.ts'

type Decision = { kind: 'retry' } | undefined

declare module '../dsh.ts' {
  interface Events {
    'agent/request-error'(
      request: { agent: Agent; signal: AbortSignal },
      next: () => Promise<Decision>,
    ): Promise<Decision>
  }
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

// Learns which provider an agent's next step will use. `agent.options` misses a model that was picked
// later, but the host names the provider in the prompt that it assembles just before each step.

import type { Agent, Context } from '../dsh.ts'
import type { PromptAssembly } from './system-prompt.ts'

declare module '../dsh.ts' {
  interface Events {
    'system-prompt/assemble'(
      assembly: PromptAssembly,
      context: { agent?: Agent },
      next: () => Promise<PromptAssembly>,
    ): Promise<PromptAssembly>
  }
}

/** Calls `listener` before each `agent/pre-step`, and for each `lookUpProvider`. */
export function onProvider(ctx: Context, listener: (agent: Agent, provider: string) => void): void {
  ctx.on(
    'system-prompt/assemble',
    async (_, { agent }, next) => {
      const assembly = await next()
      const provider = assembly.variables.provider ?? agent?.options.provider
      if (agent && provider) listener(agent, provider)
      return assembly
    },
    { prepend: true },
  )
}

/** Assembling also fixes the model of the step in hand, so a running agent is left alone. */
export async function lookUpProvider(ctx: Context, agent: Agent): Promise<void> {
  if (agent.status === 'idle') await ctx.get('systemPrompt')?.assemble({ agent, scope: agent })
}

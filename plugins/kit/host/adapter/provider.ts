// Learns which provider an agent's next step will use. `agent.options` misses a model that was picked
// later, but the host names the provider in the prompt that it assembles just before each step.

import type { Agent, Context } from '../dsh.ts'
import { trySeam } from '../health.ts'
import { currentModel } from './model-choice.ts'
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

/** Calls `listener` before each `agent/pre-step`, and waits for it. */
export function onProvider(ctx: Context, listener: (agent: Agent, provider: string, model?: string) => unknown): void {
  ctx.on(
    'system-prompt/assemble',
    async (_, { agent }, next) => {
      const assembly = await next()
      const provider = agent && (currentModel(agent)?.provider ?? assembly.variables.provider ?? agent.options.provider)
      const model = agent && (currentModel(agent)?.model ?? assembly.variables.model ?? agent.options.model)
      if (provider) await listener(agent, provider, model)
      return assembly
    },
    { prepend: true },
  )
}

/** Null if the host does not tell. */
export function providerIds(ctx: Context): string[] | null {
  const providers = trySeam('provider list', () => ctx.get('llm')?.listProviders())
  return providers?.map(({ id }) => id) ?? null
}

/** The provider that an idle agent would use, where the host tells it. Otherwise `onProvider` will. */
export async function lookUpProvider(ctx: Context, agent: Agent): Promise<string | undefined> {
  // Assembling a prompt also decides the model of a step that is under way, so a running agent is not asked.
  if (agent.status !== 'idle') return undefined
  const provider = currentModel(agent)?.provider
  if (!provider) await ctx.get('systemPrompt')?.assemble({ agent, scope: agent })
  return provider
}

// The model and effort that a session's picker shows.

import { Failure } from '../../failure.ts'
import type { Agent, Context, Session, UserMessage } from '../dsh.ts'
import { absent, useSeam } from '../health.ts'
import { callController } from './controller.ts'

export interface ModelChoice {
  provider: string
  model: string
  reasoningEffort?: string
}

type Selection = { pending: ModelChoice | null; lastUsed: ModelChoice | null }

declare module '../dsh.ts' {
  interface Agent {
    readonly model?: { current?(): Partial<ModelChoice> | undefined; select?(choice: ModelChoice): void }
  }
  interface HostServices {
    llm: {
      resolveModelInfo(provider: string, model: string): Promise<{ inputModalities?: string[] }>
      listProviders(): { id: string }[]
    }
    sessionProjections: { stateOf?(session: Session, key: 'modelSelection'): Selection | undefined }
  }
}

/** As the agent itself tells it, on the hosts where it does. Some of them give `{}` before the first step. */
export function currentModel(agent: Agent): ModelChoice | undefined {
  const choice = agent.model?.current?.()
  return choice?.provider && choice.model ? (choice as ModelChoice) : undefined
}

export function chosenModel(ctx: Context, agent: Agent): Promise<ModelChoice | undefined> {
  return useSeam('model choice', async () => {
    if (agent.model?.current) return currentModel(agent)
    const selection = ctx.get('sessionProjections')?.stateOf?.(agent.session, 'modelSelection')
    if (selection) return selection.pending ?? selection.lastUsed ?? undefined
    return (await callController<{ current: ModelChoice }>(ctx, 'model choice', 'models', { sessionId: agent.id }))
      .current
  })
}

/** Gives `false` on a host where picking a model also makes it the default for new sessions. */
export function selectWithoutDefault(agent: Agent, choice: ModelChoice): boolean {
  if (!agent.model?.select) return false
  useSeam('model choice', () => agent.model?.select?.(choice))
  return true
}

/** Picking a model can also change the host's default, so it is done only if the session has another model. */
export async function chooseModel(ctx: Context, agent: Agent, choice: ModelChoice): Promise<void> {
  const { provider, model, reasoningEffort } = (await chosenModel(ctx, agent)) ?? {}
  if (provider === choice.provider && model === choice.model && reasoningEffort === choice.reasoningEffort) return
  if (selectWithoutDefault(agent, choice)) return
  await callController(ctx, 'model choice', 'selectModel', { sessionId: agent.id, ...choice })
}

/** Refuses as the host's own prompt would, in its words. Its loop would leave the images out in silence. */
export async function checkImagesFit(
  ctx: Context,
  agent: Agent,
  choice: ModelChoice | undefined,
  messages: UserMessage[],
): Promise<void> {
  const { provider, model } = choice ?? agent.options
  if (!provider || !model || !messages.some(({ content }) => content.some(({ type }) => type === 'image'))) return
  const { inputModalities } = await useSeam('model info', async () =>
    (ctx.get('llm') ?? absent('model info')).resolveModelInfo(provider, model),
  )
  if (inputModalities?.includes('image') === false) {
    throw new Failure('images-unsupported', `Model "${model}" does not support image input.`, 409)
  }
}

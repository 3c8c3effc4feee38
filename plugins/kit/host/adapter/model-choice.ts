// The model and effort that a session's picker shows.

import type { Agent, Context, Session } from '../dsh.ts'
import { callController } from './controller.ts'

export interface ModelChoice {
  provider: string
  model: string
  reasoningEffort?: string
}

type Selection = { pending: ModelChoice | null; lastUsed: ModelChoice | null }
type Projections = { stateOf?(session: Session, key: 'modelSelection'): Selection | undefined }

export async function chosenModel(ctx: Context, agent: Agent): Promise<ModelChoice | undefined> {
  const services = ctx as { get(name: string): unknown }
  const selection = (services.get('sessionProjections') as Projections)?.stateOf?.(agent.session, 'modelSelection')
  if (selection) return selection.pending ?? selection.lastUsed ?? undefined
  return (await callController<{ current: ModelChoice }>(ctx, 'models', { sessionId: agent.id })).current
}

/** Picking a model also makes it the host's default, so it is picked only if the session has another. */
export async function chooseModel(ctx: Context, agent: Agent, choice: ModelChoice): Promise<void> {
  const { provider, model, reasoningEffort } = (await chosenModel(ctx, agent)) ?? {}
  if (provider === choice.provider && model === choice.model && reasoningEffort === choice.reasoningEffort) return
  await callController(ctx, 'selectModel', { sessionId: agent.id, ...choice })
}

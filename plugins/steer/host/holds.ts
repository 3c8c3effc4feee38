// Asks a session's holders what their hold means for the person.

import { Failure } from '../../kit/failure.ts'
import { areOutagesHeld, type Holder, type HoldView, holds, PAUSE, registry } from '../../kit/holding/registry.ts'
import { isSubagent } from '../../kit/host/adapter/subagents.ts'
import type { Agent } from '../../kit/host/dsh.ts'
import type { Facts } from '../addon.d.ts'
import type { HoldReport } from '../replies.ts'

export function holdFacts(agent: Agent): Pick<Facts, 'holders' | 'hold'> {
  const view = holds.view(agent)
  const { holders, parked, waiting, outage, interrupted = false } = view
  const needing = holdersOf(agent, view).filter((holder) => tryHolder(() => holder.needsPerson?.(agent)))
  const hold = {
    workWaits: parked || waiting.length > 0,
    isInEffect: view.phase === 'held',
    needsPerson: needing.length > 0,
    isAskedFor: !outage && needing.every(({ name }) => name === PAUSE),
    failure: outage ? outage.message || outage.cause : null,
    isInterrupted: interrupted,
    keepsInterrupted: tryHolder(areOutagesHeld) ?? false,
  }
  return { holders, hold }
}

export function reportHold(agent: Agent): HoldReport {
  const holders = holdersOf(agent, holds.view(agent))
  return {
    notes: holders.flatMap((holder) => tryHolder(() => holder.describe?.(agent)) ?? []),
    actions: holders.flatMap((holder) => {
      const action = tryHolder(() => holder.action?.(agent))
      return action ? { holder: holder.name, label: action.label } : []
    }),
  }
}

export async function runHoldersAction(agent: Agent, name: unknown): Promise<void> {
  const holder = holdersOf(agent, holds.view(agent)).find((each) => each.name === name)
  const action = holder?.action?.(agent)
  if (!action) throw new Failure('no-action', `${JSON.stringify(name)} offers no action for this session`, 409)
  await action.run()
}

/** A task that an outage or a restart has stopped is resumed through the pause plugin, so that counts as its holder. */
function holdersOf(agent: Agent, { holders, outage, interrupted }: HoldView): Holder[] {
  if (isSubagent(agent.session)) return []
  const names = new Set([...holders, ...(outage || interrupted ? [PAUSE] : [])])
  return [...names].flatMap((name) => registry().holders.get(name) ?? [])
}

/** Another plugin's fault must not take the list down. The driver reports a holder that fails. */
function tryHolder<Answer>(ask: () => Answer): Answer | undefined {
  try {
    return ask()
  } catch {
    return undefined
  }
}

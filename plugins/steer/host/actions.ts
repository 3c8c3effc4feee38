// Carries out what the addon plans.

import { holds } from '../../kit/holding/registry.ts'
import { cancelTurn } from '../../kit/host/adapter/cancel.ts'
import type { Agent, UserMessage } from '../../kit/host/dsh.ts'
import type { InboxAction } from '../addon.d.ts'

/** It never waits, so the agent cannot move between two actions. */
export function carryOut(agent: Agent, actions: InboxAction[]): void {
  for (const action of actions) {
    switch (action.type) {
      case 'stop':
        holds.dropTask(agent)
        cancelTurn(agent)
        break
      case 'send':
        try {
          agent.send(action.message as UserMessage, action.target, true)
        } catch (error) {
          if (!action.fallback) throw error
          agent.send(action.message as UserMessage, action.fallback, true)
        }
        break
      case 'prepend':
        agent.inbox.prepend(action.target, action.message as UserMessage)
        break
      case 'replace':
        agent.inbox.replace(action.message.id, action.message as UserMessage)
        break
      case 'remove':
        agent.inbox.remove(action.id)
        break
    }
  }
}

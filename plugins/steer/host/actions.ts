// Carries out what the addon plans.

import { holds } from '../../kit/holding/registry.ts'
import { cancelTurn } from '../../kit/host/adapter/agents.ts'
import { putFirst, removeMessage, replaceMessage, send } from '../../kit/host/adapter/inbox.ts'
import { isSubagent } from '../../kit/host/adapter/subagents.ts'
import type { Agent, UserMessage } from '../../kit/host/dsh.ts'
import type { InboxAction } from '../addon.d.ts'

/** It never waits, so the agent cannot move between two actions. */
export function carryOut(agent: Agent, actions: InboxAction[]): void {
  for (const action of actions) {
    switch (action.type) {
      case 'stop':
        // A subagent's parked task belongs to its top-level session, and must not be dropped from here.
        if (!isSubagent(agent.session)) holds.dropTask(agent)
        cancelTurn(agent)
        break
      case 'send':
        try {
          send(agent, action.target, action.message as UserMessage)
        } catch (error) {
          if (!action.fallback) throw error
          send(agent, action.fallback, action.message as UserMessage)
        }
        break
      case 'prepend':
        putFirst(agent, action.target, [action.message as UserMessage])
        break
      case 'replace':
        replaceMessage(agent, action.message as UserMessage)
        break
      case 'remove':
        removeMessage(agent, action.id)
        break
    }
  }
}

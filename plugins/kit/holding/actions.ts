// Carries out a hold's actions on one agent.

import { messageOf } from '../failure.ts'
import { cancelTurn } from '../host/adapter/agents.ts'
import { disarmGoal, rearmGoal } from '../host/adapter/goals.ts'
import { putFirst, putLast, removeMessage, send } from '../host/adapter/inbox.ts'
import { noticeFor } from '../host/adapter/parking.ts'
import { reviveSubagent } from '../host/adapter/subagents.ts'
import type { Agent, UserMessage } from '../host/dsh.ts'
import type { Plugin } from '../host/plugin.ts'
import type { HoldAction } from './addon.d.ts'
import type { Unread } from './unread.ts'

const SOURCE = 'dsh-bridle-hold'

/** The model reads this only if every plugin of ours is removed first, or a host won't take an empty step. */
export function holdNotice(agent: Agent, id?: string): UserMessage {
  return noticeFor(agent, SOURCE, 'This session was on hold. Carry on.', id)
}

export class Actions {
  /** The subagents that are being started again. */
  readonly reviving = new Set<string>()

  readonly #plugin: Plugin
  readonly #agent: Agent
  readonly #isActive: () => boolean
  readonly #unread: Unread

  constructor(plugin: Plugin, agent: Agent, unread: Unread, isActive: () => boolean) {
    this.#plugin = plugin
    this.#agent = agent
    this.#unread = unread
    this.#isActive = isActive
  }

  perform(action: Exclude<HoldAction, { type: 'flush' }>): void {
    const [plugin, agent] = [this.#plugin, this.#agent]
    switch (action.type) {
      case 'putBack':
        for (const id of action.ids) removeMessage(agent, id)
        putFirst(agent, action.target, this.#unread.messages(action.ids))
        break
      case 'plant':
        putFirst(agent, action.target, [holdNotice(agent, action.id)])
        break
      case 'remove':
        removeMessage(agent, action.id)
        break
      case 'disarmGoal':
        disarmGoal(plugin.ctx, agent)
        break
      case 'rearmGoal':
        plugin.attempt(`resume the goal of ${agent.id}`, () => rearmGoal(plugin.ctx, agent))
        break
      case 'cancel':
        cancelTurn(agent, { kind: 'hook', reason: action.reason })
        break
      case 'wake':
        // From inside a status listener, later listeners would hear `running` and then `idle`.
        queueMicrotask(() => plugin.attempt(`wake ${agent.id}`, () => this.#wake(action.id)))
        break
      case 'revive':
        plugin.attempt(`restart the subagent ${action.id}`, () => this.#revive(action.id))
        break
      case 'reportLostJobs': {
        const list = action.commands.map((command) => JSON.stringify(command)).join(', ')
        const text = `DSH was restarted, which killed these background commands before they finished: ${list}.`
        putLast(agent, 'next-step', [noticeFor(agent, SOURCE, text, action.id)])
        break
      }
    }
  }

  #wake(id: string): void {
    if (this.#agent.status === 'idle' && this.#isActive()) send(this.#agent, 'next-step', holdNotice(this.#agent, id))
  }

  async #revive(id: string): Promise<void> {
    const agent = this.#agent
    this.reviving.add(id)
    try {
      await reviveSubagent(this.#plugin.ctx, agent, id, holdNotice(agent))
    } catch (error) {
      this.#plugin.warn(`the subagent ${id} cannot go on: ${messageOf(error)}`)
      const text = `Subagent ${id} was cut off when DSH closed, and cannot be continued. Its task is unfinished.`
      send(agent, 'next-step', noticeFor(agent, SOURCE, text))
    } finally {
      this.reviving.delete(id)
    }
  }
}

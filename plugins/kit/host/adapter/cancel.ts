// Stops an agent's turn so that its log says so.

import type { Agent } from '../dsh.ts'

/**
 * Keeps the inbox. The cause is frozen because Node's `fetch` adds a `stack` to whatever aborts it,
 * and older hosts then refuse to log the turn's end.
 */
export function cancelTurn(agent: Agent, cause: Parameters<Agent['cancel']>[0] = { kind: 'user' }): void {
  agent.cancel(Object.freeze(cause), { keepInbox: true })
}

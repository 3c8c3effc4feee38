// The routes under `/api/steer/`. A body is passed on as it came, and the addon says what is wrong with it.

import { randomUUID } from 'node:crypto'
import { flush } from '../../kit/host/adapter/agents.ts'
import type { Plugin } from '../../kit/host/plugin.ts'
import type { InboxAction, MessageEdit, MessageRef, NewMessage, SessionRef } from '../addon.d.ts'
import type { ReceiptReply, ReceiptsReply, SessionsReply, SignalReply } from '../replies.ts'
import { carryOut } from './actions.ts'
import type { Sessions, Steer } from './sessions.ts'

export function addRoutes(plugin: Plugin, steer: Steer, sessions: Sessions): void {
  /** Answers only once the host has the change on disk, so a crash cannot lose what was accepted. */
  async function act<Body extends SessionRef>(body: Body, plan: (body: Body) => InboxAction[]): Promise<void> {
    const agent = await sessions.agentOf(body)
    carryOut(agent, plan(body))
    await flush(plugin.ctx, agent.session)
  }

  function receiptRoute<Body extends MessageRef>(name: string, plan: (body: Body) => InboxAction[]): void {
    plugin.route(`/api/steer/${name}`, {
      async POST({ body }): Promise<ReceiptReply> {
        await act(body as Body, plan)
        return { ok: true, receipt: steer.receipt(body as Body) }
      },
    })
  }

  plugin.route('/api/steer/sessions', {
    GET: async (): Promise<SessionsReply> => ({ sessions: await sessions.rows(), now: Date.now() }),
  })
  plugin.route('/api/steer/signal', { GET: (): SignalReply => ({ signal: sessions.signal() }) })
  plugin.route('/api/steer/receipts', {
    async GET({ query }): Promise<ReceiptsReply> {
      return { receipts: await sessions.receipts(Object.fromEntries(query) as SessionRef) }
    },
  })

  plugin.route('/api/steer/message', {
    async POST({ body }): Promise<ReceiptReply> {
      const message = { ...(body as NewMessage) }
      message.requestId ??= randomUUID()
      steer.checkMessage(message)
      await act(message, steer.send)
      return { ok: true, receipt: steer.acknowledge({ sessionId: message.sessionId, id: message.requestId }) }
    },
  })
  plugin.route('/api/steer/cancel', {
    async POST({ body }) {
      await act(body as SessionRef, steer.cancel)
      return { ok: true }
    },
  })
  receiptRoute('withdraw', steer.withdraw)
  receiptRoute<MessageEdit>('edit', steer.edit)
  receiptRoute('resend', steer.resend)
}

// The routes under `/api/steer/`. A body is passed on as it came, and the addon says what is wrong with it.

import { randomUUID } from 'node:crypto'
import { flush } from '../../kit/host/adapter/agents.ts'
import { sendDurably } from '../../kit/host/durable-send.ts'
import type { Plugin } from '../../kit/host/plugin.ts'
import type { InboxAction, MessageEdit, MessageRef, NewMessage, SessionRef } from '../addon.d.ts'
import type { ReceiptReply, ReceiptsReply, SessionsReply } from '../replies.ts'
import { carryOut } from './actions.ts'
import type { Steer } from './backlog.ts'
import { runHoldersAction } from './holds.ts'
import type { Sessions } from './sessions.ts'

export function addRoutes(plugin: Plugin, steer: Steer, sessions: Sessions): void {
  const { ctx } = plugin

  /** These changes can't be taken back, so each is made only after a write to the log has worked. */
  function receiptRoute<Body extends MessageRef>(name: string, plan: (body: Body) => InboxAction[]): void {
    plugin.route(`/api/steer/${name}`, {
      async POST(call): Promise<ReceiptReply> {
        const body = call.body as Body
        const agent = await sessions.agentOf(body)
        const send = () => carryOut(agent, plan(body))
        if (plan(body).length > 0) await sendDurably(ctx, agent, { send, takeBack: () => false, isFinal: true })
        return { ok: true, receipt: steer.receipt(body) }
      },
    })
  }

  plugin.route('/api/steer/sessions', {
    GET: async (): Promise<SessionsReply> => ({ sessions: await sessions.rows(), now: Date.now() }),
  })
  plugin.route('/api/steer/signal', { GET: sessions.signal })
  plugin.route('/api/steer/alerts', { GET: ({ query, signal }) => sessions.alerts(query.get('seen'), signal) })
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
      const sent = { sessionId: message.sessionId, id: message.requestId }
      const agent = await sessions.agentOf(message)
      let isNew = false
      let remindersSaved: Promise<void> | undefined
      await sendDurably(ctx, agent, {
        isFinal: message.mode === 'interrupt',
        send() {
          const actions = steer.send(message)
          isNew = actions.length > 0
          carryOut(agent, actions)
          remindersSaved = sessions.refreshNow()
        },
        takeBack() {
          const actions = isNew ? steer.refuse(sent) : []
          carryOut(agent, actions)
          return actions.length > 0
        },
      })
      const receipt = steer.acknowledge(sent)
      await remindersSaved
      return { ok: true, receipt }
    },
  })
  plugin.route('/api/steer/cancel', {
    async POST({ body }) {
      const agent = await sessions.agentOf(body as SessionRef)
      // The agent is stopped first, so that a full disk can't keep a person from stopping it.
      carryOut(agent, steer.cancel(body as SessionRef))
      await Promise.allSettled([flush(ctx, agent.session)])
      return { ok: true }
    },
  })
  plugin.route('/api/steer/act', {
    async POST({ body }) {
      await runHoldersAction(await sessions.agentOf(body as SessionRef), (body as { holder?: unknown }).holder)
      return { ok: true }
    },
  })
  plugin.route('/api/steer/dismiss', {
    async POST({ body }) {
      const session = body as SessionRef
      if (!steer.dismissStoredSubagent(session)) carryOut(await sessions.agentOf(session), steer.dismiss(session))
      await sessions.refreshNow()
      return { ok: true }
    },
  })
  plugin.route('/api/steer/seen', {
    async POST({ body }) {
      steer.handleSeen(body as SessionRef)
      await sessions.refreshNow()
      return { ok: true }
    },
  })
  receiptRoute('withdraw', steer.withdraw)
  receiptRoute<MessageEdit>('edit', steer.edit)
  receiptRoute('resend', steer.resend)
}

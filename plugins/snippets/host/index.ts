// Registers the snippet tools and `/snip`.

import { randomUUID } from 'node:crypto'
import { homedir } from 'node:os'
import { installCustody } from '../../kit/holding/index.ts'
import { addCommand, addTool } from '../../kit/host/adapter/commands.ts'
import { removeMessage, send } from '../../kit/host/adapter/inbox.ts'
import type { Context, Json } from '../../kit/host/dsh.ts'
import { sendDurably } from '../../kit/host/durable-send.ts'
import { type PluginDescription, runPlugin } from '../../kit/host/plugin.ts'
import type { Services } from '../addon.d.ts'

export const name = 'bridle-snippets'

const PLUGIN: PluginDescription = {
  name: 'snippets',
  needs: ['tools', 'commands', 'agents', 'sessions'],
  replaces: ['dsh-snippets'],
}

export function apply(ctx: Context, config: Json = null): void {
  runPlugin<Services>(ctx, PLUGIN, (plugin) => {
    installCustody(plugin, { keepsAll: false })
    const snippets = plugin.open('snippets', { config, home: homedir() })

    for (const tool of snippets.tools()) {
      addTool(plugin.ctx, {
        ...tool,
        output: { schema: { type: 'string' }, render: (_, answer) => [{ type: 'text', text: String(answer) }] },
        execute: (input = null) => snippets.call({ tool: tool.name, input }),
      })
    }

    addCommand(plugin.ctx, {
      name: 'snip',
      description: 'List or show saved snippets, or send one as your next prompt',
      input: { hint: '[query] | send NAME [more text]' },
      async handler({ agent, rawInput }) {
        const { answer, prompt: text } = await snippets.command(rawInput)
        if (text !== null) {
          const content = [{ type: 'text', text }]
          const id = `dsh-bridle-snippets:${randomUUID()}`
          await sendDurably(plugin.ctx, agent, {
            send: () => send(agent, 'next-turn', { id, role: 'user', content, source: { kind: 'user' } }),
            takeBack: () => removeMessage(agent, id),
          })
        }
        return { kind: 'success', text: answer }
      },
    })
  })
}

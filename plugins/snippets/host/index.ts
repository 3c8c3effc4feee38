// Registers the snippet tools and `/snip`.

import { randomUUID } from 'node:crypto'
import { homedir } from 'node:os'
import { Failure } from '../../kit/failure.ts'
import { installCustody } from '../../kit/holding/index.ts'
import { addCommand, addTool } from '../../kit/host/adapter/commands.ts'
import { removeMessage, send } from '../../kit/host/adapter/inbox.ts'
import type { Context } from '../../kit/host/dsh.ts'
import { sendDurably } from '../../kit/host/durable-send.ts'
import { type PluginDescription, runPlugin } from '../../kit/host/plugin.ts'
import type { Services } from '../addon.d.ts'

export const name = 'bridle-snippets'

const PLUGIN: PluginDescription = {
  name: 'snippets',
  needs: ['tools', 'commands', 'agents', 'sessions'],
  replaces: ['dsh-snippets'],
}

export function apply(ctx: Context, config: unknown): void {
  runPlugin<Services>(ctx, PLUGIN, config, (plugin, settings) => {
    installCustody(plugin, { keepsAll: false })
    const open = () => plugin.open('snippets', { config: settings.config, home: homedir() })
    let opened = open()
    settings.onChange(() => {
      opened = open()
    })

    function snippets() {
      if (settings.config) return opened
      throw new Failure('bad-config', `The config has a mistake: ${settings.mistake?.en}`)
    }

    for (const tool of opened.tools()) {
      addTool(plugin.ctx, {
        ...tool,
        output: { schema: { type: 'string' }, render: (_, answer) => [{ type: 'text', text: String(answer) }] },
        execute: async (input = null) => snippets().call({ tool: tool.name, input }),
      })
    }

    addCommand(plugin.ctx, {
      name: 'snip',
      description: 'List or show saved snippets, or send one as your next prompt',
      input: { hint: '[query] | send NAME [more text]' },
      async handler({ agent, rawInput }) {
        const { answer, prompt: text } = await snippets().command(rawInput)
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

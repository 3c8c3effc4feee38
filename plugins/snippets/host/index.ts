// Registers the snippet tools and `/snip`.

import { randomUUID } from 'node:crypto'
import { homedir } from 'node:os'
import { messageOf } from '../../kit/failure.ts'
import type { Context, Json } from '../../kit/host/dsh.ts'
import { type PluginDescription, runPlugin } from '../../kit/host/plugin.ts'
import type { Services } from '../addon.d.ts'

export const name = 'bridle-snippets'

const PLUGIN: PluginDescription = {
  name: 'snippets',
  needs: ['tools', 'commands'],
  hasPage: false,
  replaces: ['dsh-snippets'],
}

export function apply(ctx: Context, config: Json = null): void {
  runPlugin<Services>(ctx, PLUGIN, (plugin) => {
    const snippets = plugin.open('snippets', { config, home: homedir() })

    for (const tool of snippets.tools()) {
      plugin.service('tools').register({
        ...tool,
        output: { schema: { type: 'string' }, render: (_, answer) => [{ type: 'text', text: String(answer) }] },
        execute: (input = null) => snippets.call({ tool: tool.name, input }),
      })
    }

    plugin.service('commands').register({
      name: 'snip',
      description: 'List or show saved snippets, or send one as your next prompt',
      input: { hint: '[query] | send NAME [more text]' },
      async handler({ agent, rawInput }) {
        try {
          const { answer, prompt: text } = await snippets.command(rawInput)
          if (text !== null) {
            agent.followup({
              id: randomUUID(),
              role: 'user',
              content: [{ type: 'text', text }],
              source: { kind: 'user' },
            })
          }
          return { kind: 'success', text: answer }
        } catch (error) {
          return { kind: 'error', text: messageOf(error) }
        }
      },
    })
  })
}

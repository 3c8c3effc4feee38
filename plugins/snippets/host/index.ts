// Registers the snippet tools, `/snip`, and the routes of the menu and its form.

import { homedir } from 'node:os'
import { Failure } from '../../kit/failure.ts'
import { installCustody } from '../../kit/holding/index.ts'
import { addTool } from '../../kit/host/adapter/commands.ts'
import type { Context } from '../../kit/host/dsh.ts'
import { type PluginDescription, runPlugin } from '../../kit/host/plugin.ts'
import type { FilledForm, Language, Menu, MenuQuery, Services } from '../addon.d.ts'
import { addSnipCommand } from './command.ts'

export const name = 'bridle-snippets'

const PLUGIN: PluginDescription = {
  name: 'snippets',
  needs: ['tools', 'commands', 'agents', 'sessions'],
  replaces: ['dsh-snippets'],
}

const BAD_CONFIG = { en: 'The config has a mistake: ', zh: '配置有误：' }

export function apply(ctx: Context, config: unknown): void {
  runPlugin<Services>(ctx, PLUGIN, config, (plugin, settings) => {
    installCustody(plugin, { keepsAll: false })
    const open = () => plugin.open('snippets', { config: settings.config, home: homedir() })
    let opened = open()
    settings.onChange(() => {
      opened = open()
    })

    function snippets(language: Language) {
      if (settings.config) return opened
      throw new Failure('bad-config', `${BAD_CONFIG[language]}${settings.mistake?.[language]}`)
    }

    for (const tool of opened.tools()) {
      addTool(plugin.ctx, {
        ...tool,
        output: { schema: { type: 'string' }, render: (_, answer) => [{ type: 'text', text: String(answer) }] },
        execute: async (input = null) => snippets('en').call({ tool: tool.name, input }),
      })
    }

    const command = addSnipCommand(plugin, (typed, language) => snippets(language).command({ typed, language }))
    plugin.route('/api/snippets/language', { POST: ({ body }) => command.speak(body) })
    plugin.route('/api/snippets/menu', {
      async POST({ body }): Promise<Menu> {
        command.speak(body)
        // The page already shows a config's mistake.
        return settings.config ? opened.menu(body as MenuQuery) : { offers: [], problem: null }
      },
    })
    plugin.route('/api/snippets/fill', { POST: async ({ body }) => ({ text: await opened.fill(body as FilledForm) }) })
  })
}

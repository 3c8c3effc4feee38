// `/snip`, in the language of the page that last made a request, since a host has no locale of its own.

import { randomUUID } from 'node:crypto'
import { Failure } from '../../kit/failure.ts'
import { addCommand } from '../../kit/host/adapter/commands.ts'
import { removeMessage, send } from '../../kit/host/adapter/inbox.ts'
import type { Agent, Json } from '../../kit/host/dsh.ts'
import { sendDurably } from '../../kit/host/durable-send.ts'
import type { Plugin } from '../../kit/host/plugin.ts'
import type { CommandOutcome, Language } from '../addon.d.ts'

const TEXT = {
  en: {
    description: 'List, send, save or delete snippets',
    hint: '[query] | send NAME [key=value] [text] | save NAME text | delete NAME | undo',
  },
  zh: {
    description: '列出、发送、保存或删除片段',
    hint: '[关键词] | send 名称 [键=值] [文字] | save 名称 正文 | delete 名称 | undo',
  },
}

export function addSnipCommand(plugin: Plugin, run: (typed: string, language: Language) => Promise<CommandOutcome>) {
  let language: Language = 'en'

  function sendPrompt(agent: Agent, text: string): Promise<void> {
    const content = [{ type: 'text', text }]
    const id = `dsh-bridle-snippets:${randomUUID()}`
    return sendDurably(plugin.ctx, agent, {
      send: () => send(agent, 'next-turn', { id, role: 'user', content, source: { kind: 'user' } }),
      takeBack: () => removeMessage(agent, id),
    })
  }

  function register() {
    return addCommand(plugin.ctx, {
      name: 'snip',
      description: TEXT[language].description,
      input: { hint: TEXT[language].hint },
      async handler({ agent, rawInput }) {
        const { answer, prompt } = await run(rawInput, language)
        if (prompt !== null) await sendPrompt(agent, prompt)
        return { kind: 'success', text: answer }
      },
    })
  }

  let unregister = register()
  return {
    /** Takes the language from the body of a page's request. */
    speak(body: Json): void {
      const next = (body as { language?: unknown } | null)?.language
      if (next !== 'en' && next !== 'zh') throw new Failure('invalid-input', '"language" must be "en" or "zh"')
      if (next === language) return
      language = next
      unregister()
      unregister = register()
    },
  }
}

// Adds to the system prompt.

import type { Agent, Context, Dispose } from '../dsh.ts'
import { trySeam } from '../health.ts'

export interface PromptAssembly {
  variables: { provider?: string; model?: string }
}

declare module '../dsh.ts' {
  interface HostServices {
    systemPrompt: {
      section(section: { name: string; order: number; text: string }): Dispose
      variable(name: string, value: () => string): Dispose
      assemble(context: { agent: Agent; scope: Agent }): Promise<PromptAssembly>
    }
  }
}

/** Adds `text` word for word. A section is a template, but the value of a variable is not, so it goes in one. */
export function addPromptSection(ctx: Context, name: string, order: number, text: () => string): void {
  const variable = name.replace(/\W/g, '_')
  const prompt = ctx.get('systemPrompt')
  // The section comes last, since a section with an unknown variable fails every turn.
  trySeam('systemPrompt', () => {
    prompt?.variable(variable, text)
    prompt?.section({ name, order, text: `{{${variable}}}` })
  })
}

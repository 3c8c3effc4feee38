// Adds slash commands, and tools for the model.

import { messageOf } from '../../failure.ts'
import type { Command, CommandResult, Context, Dispose, Tool } from '../dsh.ts'
import { trySeam } from '../health.ts'

/** If the handler throws, the person is shown why. */
export function addCommand(ctx: Context, command: Command): Dispose {
  const handler: Command['handler'] = async (call): Promise<CommandResult> => {
    try {
      return await command.handler(call)
    } catch (error) {
      return { kind: 'error', text: messageOf(error) }
    }
  }
  return trySeam('commands', () => ctx.get('commands')?.register({ ...command, handler })) ?? (() => {})
}

/** A tool tells the model of a failure by throwing, which every host catches. */
export function addTool(ctx: Context, tool: Tool): void {
  trySeam('tools', () => ctx.get('tools')?.register(tool))
}

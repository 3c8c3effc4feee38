// Generated from the addon by `cargo xtask codegen`.

export interface Services {
  snippets: {
    options: Options
    methods: {
      tools(): Array<Tool>
      call(input: ToolCall): Promise<string>
      command(input: string): Promise<CommandOutcome>
    }
  }
}

export type CommandOutcome = {
/**
 * Show this to the person, and not to the model.
 */
answer: string,
/**
 * Send this to the model as the person's next prompt.
 */
prompt: string | null, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type Options = { config: JsonValue,
/**
 * What `~` stands for.
 */
home: string, };

export type Tool = {
/**
 * The name to pass to [`Toolbox::call`].
 */
name: string,
/**
 * What it does, and when to use it.
 */
description: string,
/**
 * A JSON Schema of its arguments.
 */
parameters: JsonValue, };

export type ToolCall = { tool: string, input: JsonValue, };

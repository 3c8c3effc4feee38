// Hooks into the tool calls that may change files, and says which folder they run in.

import type { Agent, Context, Session } from '../dsh.ts'
import { absent, trySeam } from '../health.ts'

type ToolCall = { name: string; agent?: Agent }
type Next = () => Promise<unknown>

declare module '../dsh.ts' {
  interface Events {
    'tools/execute'(call: ToolCall, next: Next): Promise<unknown>
    'fs/write-intent'(target: unknown, actor: Partial<ToolCall> | undefined, next: Next): Promise<unknown>
    'fs/edit-intent'(target: unknown, actor: Partial<ToolCall> | undefined, next: Next): Promise<unknown>
  }
  interface HostServices {
    fs: { processPath?(target: unknown): string }
    workingDirectory: { get(session: Session): string | undefined }
  }
}

/** Any tool that is not known to leave files alone is taken to change them. */
const HARMLESS = new Set([
  ...['read', 'read_image', 'glob', 'grep', 'web_fetch', 'web_search', 'skill', 'present', 'job_list'],
  ...['todo_write', 'create_goal', 'get_goal', 'update_goal'],
  // These wait for a person, whose own changes meanwhile would pass for the agent's.
  ...['ask_user_question', 'exit_plan_mode'],
  // These wait for subagents, whose calls are seen one by one.
  ...['subagent', 'subagent_fork', 'send_message', 'wait_agent', 'ralph', 'workflow'],
])

/** `around` must call `run` once. */
export function aroundChangingTools(ctx: Context, around: (agent: Agent, run: Next) => Promise<unknown>): void {
  // First, so that the time which `around` takes is not counted against a tool's time limit.
  ctx.on('tools/execute', ({ name, agent }, next) => (agent && !HARMLESS.has(name) ? around(agent, next) : next()), {
    prepend: true,
  })
}

/** The file tool waits for `listener`. Shell commands do not come this way. */
export function beforeFileWrite(ctx: Context, listener: (agent: Agent, path: string) => Promise<unknown>): void {
  async function hook(target: unknown, actor: Partial<ToolCall> | undefined, next: Next): Promise<unknown> {
    const path = trySeam('file paths', () => ctx.get('fs')?.processPath?.(target) ?? absent('file paths'))
    if (path && actor?.agent) await listener(actor.agent, path)
    return next()
  }
  // First, since the host's own listener answers without calling the next.
  ctx.on('fs/write-intent', hook, { prepend: true })
  ctx.on('fs/edit-intent', hook, { prepend: true })
}

/** On newer hosts it can change during a session. */
export function folderOf(ctx: Context, session: Session): string | undefined {
  const present = trySeam('working directory', () => ctx.get('workingDirectory')?.get(session))
  return present ?? session.header.cwd
}

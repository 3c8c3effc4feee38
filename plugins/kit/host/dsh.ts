// The parts of DSH that every supported host has. What differs between hosts is declared in the
// adapter file that hides the difference. Other files add to `Events` and `HostServices` by
// declaration merging.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json }

export type Dispose = () => void

export interface Context {
  /** The host's own context behind a guarded one, for the adapter alone. */
  readonly host?: unknown
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: ListenerOptions): Dispose
  /** Runs `setUp` now, and what it returns when this context is disposed. */
  effect(setUp: () => () => unknown): Dispose
  /** Runs `start` in a child context for as long as all of `services` exist. */
  inject(services: readonly string[], start: (ctx: Context) => unknown): { dispose(): unknown }
  get<Name extends keyof HostServices>(name: Name): HostServices[Name] | undefined
}

export interface ListenerOptions {
  prepend?: boolean
  global?: boolean
}

export interface HostServices {
  agents: { get(id: string): Agent | undefined; list(): Agent[] }
  commands: { register(command: Command): Dispose }
  loader: { await(): Promise<void> }
  sessions: { get(id: string): Session | undefined; flush?(session: Session): Promise<unknown> }
  tools: { register(tool: Tool): Dispose }
}

export interface Events {
  /** Newer hosts wait for its listeners before the agent may run. */
  'agent/created'(event: { agent: Agent }): unknown
  'agent/disposed'(event: { agent: Agent }): void
  'agent/status'(event: { agent: Agent; status: Agent['status'] }): void
  'agent/pre-step'(step: PreStep, next: () => Promise<PreStepDecision>): Promise<PreStepDecision>
  'session/event'(session: Session, event: SessionEvent): void
}

export interface Agent {
  readonly id: string
  readonly inbox: Inbox
  readonly options: { provider?: string; model?: string; maxTokens?: number }
  readonly session: Session
  readonly status: 'idle' | 'running'
  cancel(cause: { kind: 'user' } | { kind: 'hook'; reason: string }, options?: { keepInbox?: boolean }): void
  whenIdle(): Promise<void>
  send(message: UserMessage, target: InboxTarget, wake: boolean): void
}

export type InboxTarget = 'next-turn' | 'next-step'

export interface Inbox {
  readonly nextTurn: readonly UserMessage[]
  readonly nextStep: readonly UserMessage[]
  replace(id: string, message: UserMessage): boolean
  remove(id: string): boolean
  splice(target: InboxTarget, start: number, deleteCount: number, inserted: UserMessage[]): UserMessage[]
}

export interface PreStep {
  agent: Agent
  messages: UserMessage[]
  turn: number
  step: number
  signal: AbortSignal
}

export type PreStepDecision = { kind: 'reject' } | { kind: 'enter'; messages: UserMessage[] }

export interface Session {
  readonly id: string
  readonly header: SessionHeader
  /** The position of the next event. */
  readonly seq: number
}

export type SessionHeader = {
  id: string
  version: number
  createdAt: number
  cwd?: string
  origin?: string
  parentSession?: string
  agentPreset?: string
}

export type SessionEvent = { type: string; seq: number; time: number; data: Json }

export type UserMessage = {
  id: string
  role: 'user'
  content: ({ type: string } & { [key: string]: Json })[]
  source: { kind: string } & { [key: string]: Json }
}

export interface Command {
  name: string
  description: string
  /** Without it the page runs the command as soon as it is picked, with no text after it. */
  input?: { hint: string }
  handler(call: { agent: Agent; rawInput: string; signal: AbortSignal }): CommandResult | Promise<CommandResult>
}

export type CommandResult = { kind: 'success' | 'error'; text: string }

export interface Tool {
  name: string
  description: string
  /** A JSON Schema. The host shows it to the model and checks nothing against it. */
  parameters: Json
  output: { schema: Json; render(input: Json, value: Json): { type: 'text'; text: string }[] }
  execute(input: Json): Promise<Json>
}

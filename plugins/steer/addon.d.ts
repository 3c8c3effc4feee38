// Generated from the addon by `cargo xtask codegen`.

export interface Services {
  steer: {
    options: null
    methods: {
      eventKinds(): Array<string>
      open(input: History): null
      close(input: string): null
      handleEvent(input: NewEvent): null
      handleFacts(input: NewFacts): null
      handleStored(input: Array<StoredSession>): null
      handleArchived(input: Array<string>): null
      rows(): Array<SessionRow>
      signal(): Signal
      receipts(input: SessionRef): Array<Receipt>
      receipt(input: MessageRef): Receipt
      acknowledge(input: MessageRef): Receipt
      checkSession(input: SessionRef): null
      checkMessage(input: NewMessage): null
      send(input: NewMessage): Array<InboxAction>
      cancel(input: SessionRef): Array<InboxAction>
      withdraw(input: MessageRef): Array<InboxAction>
      edit(input: MessageEdit): Array<InboxAction>
      resend(input: MessageRef): Array<InboxAction>
    }
  }
}

export type Activity = { "kind": "thinking" } | { "kind": "tool",
/**
 * The tool. With several, the one that has run longest.
 */
name: string, } | { "kind": "answer" } | { "kind": "approval" } | { "kind": "held",
/**
 * The plugins that hold it.
 */
holders: Array<string>, } | { "kind": "idle" };

export type Ask = "answer" | "approval";

export type Cause = "restart" | "stopped" | "blocked" | "error";

export type Facts = {
/**
 * Whether the agent is running.
 */
running: boolean,
/**
 * The plugins that hold it.
 */
holders: Array<string>,
/**
 * What it has asked of a person and not had yet.
 */
asking?: Ask, };

export type History = { header: SessionHeader, events: Array<SessionEvent>, };

export type InboxAction = { "type": "stop" } | { "type": "send",
/**
 * The list.
 */
target: InboxTarget,
/**
 * The list to use if the host refuses that one.
 */
fallback: InboxTarget | null,
/**
 * The message.
 */
message: Message, } | { "type": "prepend",
/**
 * The list.
 */
target: InboxTarget,
/**
 * The message.
 */
message: Message, } | { "type": "replace",
/**
 * The message.
 */
message: Message, } | { "type": "remove",
/**
 * The message's id.
 */
id: string, };

export type InboxTarget = "next-turn" | "next-step";

export type Message = {
/**
 * The id, which unlike a seq survives migration to a newer format.
 */
id: string,
/**
 * Who the model takes to be speaking. Injected context has the user's role too.
 */
role: MessageRole,
/**
 * What was said.
 */
content: Array<MessageBlock>,
/**
 * Who really produced it.
 */
source: MessageSource, };

export type MessageBlock = { type: string; text?: string };

export type MessageEdit = { sessionId: string, id: string, text: string, };

export type MessageRef = { sessionId: string, id: string, };

export type MessageRole = "user" | "assistant" | "tool" | "system" | "developer";

export type MessageSource = {
/**
 * `user`, `im` (a chat app), `model`, `tool`, or the name of whatever injected it.
 */
kind: string,
/**
 * For a tool result, the call that it answers.
 */
callId?: string, };

export type Mode = "steer" | "queue" | "interrupt";

export type NewEvent = { sessionId: string, event: SessionEvent, };

export type NewFacts = { sessionId: string, facts: Facts, now: number, };

export type NewMessage = { sessionId: string, text: string, mode?: string, requestId: string, };

export type Receipt = {
/**
 * The request's id.
 */
id: string,
/**
 * How it was asked to go.
 */
mode: Mode,
/**
 * Whether it was meant to steer, and was queued because the turn could not take it.
 */
fellBack: boolean,
/**
 * The text, as last edited.
 */
text: string,
/**
 * When the host first took it, in milliseconds since the epoch.
 */
sentAt: number, } & ({ "state": "pending",
/**
 * What it waits on. On an [idle](Activity::Idle) session it waits to be woken.
 */
on: Activity,
/**
 * How many turns must end before it is read, a running one included.
 */
ahead: number, } | { "state": "read",
/**
 * The turn that read it.
 */
turn: number,
/**
 * The step of that turn.
 */
step: number, } | { "state": "withdrawn" } | { "state": "failed",
/**
 * Why.
 */
cause: Cause,
/**
 * The host's own words, if it gave any.
 */
detail?: string, });

export type SessionEvent = { type: string; seq: number; time: number; data: unknown };

export type SessionHeader = {
/**
 * The log format.
 */
version: number,
/**
 * The session's id.
 */
id: string,
/**
 * When the session was made, in milliseconds since the epoch.
 */
createdAt: number,
/**
 * The workspace.
 */
cwd?: string,
/**
 * The session that this one was forked from or works for.
 */
parentSession?: string,
/**
 * Formats 0 and 1: how many events a fork inherited.
 */
seedLength?: number,
/**
 * From format 2: whether the session inherited any events.
 */
isSeeded?: boolean,
/**
 * `subagent` for a session that an agent started, or `side` for a side conversation.
 */
origin?: string,
/**
 * How many agents stand between this session and a person. A live host leaves out a zero.
 */
delegationDepth?: number,
/**
 * The agent preset that the session began with.
 */
agentPreset?: string, };

export type SessionRef = { sessionId: string, };

export type SessionRow = {
/**
 * The session's id.
 */
sessionId: string,
/**
 * Its title.
 */
title: string | null,
/**
 * Its workspace.
 */
cwd: string | null,
/**
 * Whether its agent is running.
 */
running: boolean,
/**
 * What it is doing.
 */
activity: Activity,
/**
 * When that began, in milliseconds since the epoch.
 */
since: number,
/**
 * For a subagent, the session that it works for.
 */
parentSessionId: string | null,
/**
 * How many of its ancestors are listed above it.
 */
depth: number,
/**
 * Whether it refuses input from a person.
 */
readOnly: boolean, };

export type Signal = "idle" | "working" | "waiting";

export type StoredSession = {
/**
 * The session's id.
 */
sessionId: string,
/**
 * Its title.
 */
title: string | null,
/**
 * Its workspace.
 */
cwd: string | null,
/**
 * When it was last prompted, in milliseconds since the epoch.
 */
updatedAt: number,
/**
 * Whether it has never had a turn.
 */
blank: boolean,
/**
 * Whether an agent started it.
 */
subagent: boolean, };

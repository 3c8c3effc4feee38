// Generated from the addon by `cargo xtask codegen`.

export interface Services {
  hold: {
    options: SessionHeader
    methods: {
      handle(input: HoldCall): Array<HoldAction>
      step(input: HoldMoment): HoldStep
      retry(input: HoldMoment): HoldStep
      view(input: HoldMoment): HoldReport
    }
  }
  presence: {
    options: ProcessPlace
    methods: {
      others(): Promise<Array<string>>
    }
  }
  closing: {
    options: null
    methods: {
      risks(input: SessionNow): Array<CloseRisk>
    }
  }
  settings: {
    options: SettingsPlace
    methods: {
      keys(): Array<ConfigKey>
      adopt(input: TypedConfig): Adopted
      draft(input: FormChanges): FormDraft
      expect(input: { [key in string]: JsonValue }): null
      saveLastGood(): Promise<null>
    }
  }
  steer: {
    options: null
    methods: {
      readReminders(input: string): Promise<boolean>
      saveReminders(input: string): Promise<string | null>
      forgetInterrupted(): Promise<null>
      readConfig(input: JsonValue): Config
      eventKinds(): Array<string>
      stepKinds(): Array<string>
      open(input: History): null
      close(input: string): null
      handleEvents(input: NewEvents): null
      handleFacts(input: NewFacts): null
      handleStored(input: Array<StoredSession>): null
      handleArchived(input: Array<string>): null
      rows(): Array<SessionRow>
      signal(): Signal
      needing(): number
      alerts(): Array<Alert>
      poll(input: Moment): OverviewPoll
      handleSeen(input: SessionRef): null
      receipts(input: SessionRef): Array<Receipt>
      receipt(input: MessageRef): Receipt
      acknowledge(input: MessageRef): Receipt
      checkSession(input: SessionRef): null
      checkMessage(input: NewMessage): null
      send(input: NewMessage): Array<InboxAction>
      cancel(input: SessionRef): Array<InboxAction>
      withdraw(input: MessageRef): Array<InboxAction>
      passOn(input: string): Array<InboxAction>
      passToParent(input: string): Array<InboxAction>
      dismiss(input: SessionRef): Array<InboxAction>
      dismissStoredSubagent(input: SessionRef): boolean
      passOnStored(input: History): Promise<Array<InboxAction>>
      refuse(input: MessageRef): Array<InboxAction>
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
holders: Array<string>, } | { "kind": "failed",
/**
 * Why, in the words of the host or the provider.
 */
cause: string, } | { "kind": "idle" };

export type Adopted = {
/**
 * Null if nothing is safe to use.
 */
config: { [key in string]: JsonValue } | null,
/**
 * The mistake, and what is done about it.
 */
mistake: Words | null, needsSaving: boolean, };

export type Alert = {
/**
 * The session's id.
 */
sessionId: string,
/**
 * Its title.
 */
title: string | null,
/**
 * What it is about.
 */
state: AlertState,
/**
 * When that began, in milliseconds since the epoch. It tells one alert from the next.
 */
since: number,
/**
 * Whether to notify the person. It is false for what they did themselves, such as a pause, and
 * for what was already so when the session was loaded.
 */
isNews: boolean, };

export type AlertState = "finished" | Need;

export type Ask = "answer" | "approval";

export type Cause = "restart" | "stopped" | "blocked" | "error";

export type Choice = {
/**
 * Its standard spelling.
 */
value: string,
/**
 * What a form calls it.
 */
label: Words, };

export type CloseRisk = { "risk": "running" } | { "risk": "draining" } | { "risk": "question" } | { "risk": "approval" } | { "risk": "fragileSubagents" } | { "risk": "command", "detail": string } | { "risk": "unsaved" };

export type Config = {
/**
 * The program and its arguments, or nothing.
 */
notifyCommand: Array<string> | null, longTaskSeconds: number, };

export type ConfigDraft = {
/**
 * The whole config. What the form did not change stays as it was typed, in its order.
 */
config: { [key in string]: JsonValue },
/**
 * What that config means.
 */
values: ConfigValues,
/**
 * With any of these, it must not be saved.
 */
mistakes: Array<Mistake>, };

export type ConfigKey = {
/**
 * Its standard spelling.
 */
name: string,
/**
 * What its value may be.
 */
kind: KeyKind,
/**
 * Null if it has none.
 */
default: JsonValue,
/**
 * What a form calls it.
 */
label: Words,
/**
 * What it does.
 */
help: Words,
/**
 * Whether few people need it, so that a form may fold it away.
 */
isAdvanced: boolean, };

export type ConfigRow = {
/**
 * Its id.
 */
id: string,
/**
 * The package that it loads.
 */
name: string,
/**
 * All its keys, once every patch is applied.
 */
keys: { [key in string]: JsonValue },
/**
 * The ids of the profile's other rows.
 */
otherIds: Array<string>, };

export type ConfigValues = {
/**
 * The keys that the config sets.
 */
given: { [key in string]: JsonValue },
/**
 * Every key of the table, with its default where the config does not set it.
 */
all: { [key in string]: JsonValue }, };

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
asking?: Ask,
/**
 * The words of that question or approval.
 */
asked?: string,
/**
 * More about its hold.
 */
hold: HoldFacts, };

export type FormChanges = { id: string, changes: { [key in string]: JsonValue }, };

export type FormDraft = { draft: ConfigDraft, yaml: string, };

export type History = { header: SessionHeader, events: Array<SessionEvent>, };

export type HoldAction = { "type": "putBack",
/**
 * The list.
 */
target: InboxTarget,
/**
 * The messages, in order.
 */
ids: Array<string>, } | { "type": "plant",
/**
 * The list.
 */
target: InboxTarget,
/**
 * The id that the notice must have.
 */
id: string, } | { "type": "remove",
/**
 * The message.
 */
id: string, } | { "type": "disarmGoal" } | { "type": "rearmGoal" } | { "type": "cancel",
/**
 * The hook's reason.
 */
reason: string, } | { "type": "wake",
/**
 * The id that the notice must have.
 */
id: string, } | { "type": "revive",
/**
 * Its session.
 */
id: string, } | { "type": "reportLostJobs",
/**
 * The id that the message must have.
 */
id: string,
/**
 * The background commands.
 */
commands: Array<string>, } | { "type": "flush" };

export type HoldCall = { now: HoldMoment, input: HoldInput, };

export type HoldFacts = {
/**
 * Whether a task or a message waits for the hold to end.
 */
workWaits: boolean,
/**
 * Whether the hold has taken effect. That can happen in the middle of a step, if the step waits
 * for a subagent that is held.
 */
isInEffect: boolean,
/**
 * Whether only a person can lift it.
 */
needsPerson: boolean,
/**
 * Whether a person asked for it, as for a pause.
 */
isAskedFor: boolean,
/**
 * Why a request failed, if that is what holds it.
 */
failure: string | null,
/**
 * Whether the host went down in the middle of a task, which a person can resume.
 */
isInterrupted: boolean,
/**
 * Whether a task that the host's end cuts off would be offered again, to be resumed.
 */
keepsInterrupted: boolean, };

export type HoldInput = { "type": "loaded" } | { "type": "changed" } | { "type": "runStarting" } | { "type": "revived" } | { "type": "request",
/**
 * Its name.
 */
holder: string, } | { "type": "withdraw",
/**
 * Its name.
 */
holder: string, } | { "type": "resume",
/**
 * The holder's name.
 */
holder: string, } | { "type": "failed",
/**
 * Why.
 */
outage: Outage, } | { "type": "stopWaiting" } | { "type": "inherit",
/**
 * The other's [`View::armed`].
 */
armed: Array<string>,
/**
 * The other's [`View::latched`].
 */
latched: Array<string>, } | { "type": "dropTask" } | { "type": "stopTask" } | { "type": "retire" } | { "type": "subagentFinished",
/**
 * Its session.
 */
id: string, } | { "type": "flushed" } | { "type": "closing" };

export type HoldJob = {
/**
 * The host's name for it.
 */
id: string,
/**
 * The command.
 */
label: string,
/**
 * Whether it is still running.
 */
running: boolean, };

export type HoldMoment = { events: Array<SessionEvent>, around: HoldSurroundings, };

export type HoldPhase = "free" | "armed" | "draining" | "held";

export type HoldReport = { state: HoldState, marked: boolean, guarded: boolean, };

export type HoldState = {
/**
 * How far it has got.
 */
phase: HoldPhase,
/**
 * Who holds now.
 */
holders: Array<string>,
/**
 * Who will hold after the next run's first step.
 */
armed: Array<string>,
/**
 * The holders that hold by a latch.
 */
latched: Array<string>,
/**
 * Whether anything starts when the hold ends.
 */
parked: boolean,
/**
 * Whether an unfinished task, a goal or a subagent waits.
 */
parkedTask: boolean,
/**
 * Whether its goal will make rounds again when the hold ends.
 */
goal: boolean,
/**
 * The ids of the person's messages that wait, in the order that the model will read them.
 */
waiting: Array<string>,
/**
 * The subagents that would not outlive a restart.
 */
fragile: Array<string>,
/**
 * The failure that left the work waiting, in the host's words.
 */
failure: string | null,
/**
 * The outage that holds it.
 */
outage: Outage | null,
/**
 * Whether the host went down in the middle of a task that nobody held.
 */
interrupted: boolean, };

export type HoldStep = { verdict: HoldVerdict, actions: Array<HoldAction>, };

export type HoldSubagent = {
/**
 * Its session.
 */
id: string,
/**
 * Whether it has stopped before a step.
 */
waiting: boolean,
/**
 * Whether its parent's tool call lasts until it finishes.
 */
foreground: boolean,
/**
 * Whether it is the child of another subagent.
 */
nested: boolean, };

export type HoldSurroundings = {
/**
 * The holders that are loaded. A mark's other names don't hold, but their work is not woken.
 */
installed: Array<string>,
/**
 * Those that hold the agent now by a rule of their own, such as the time of day.
 */
holding: Array<string>,
/**
 * Whether to keep every message that a person sends or that is queued. Otherwise only those
 * that were held are kept, and those whose ids start with `dsh-bridle-`.
 */
keepsAll: boolean,
/**
 * Whether the host calls the agent running.
 */
running: boolean,
/**
 * Whether its goal would start another round.
 */
goalArmed: boolean,
/**
 * An archived session never wakes.
 */
archived: boolean,
/**
 * Whether ending its turn would read as a failure, as in a headless run. Such an agent waits
 * before its step instead. Subagents always do.
 */
waitsInPlace: boolean,
/**
 * Its running descendants.
 */
subagents: Array<HoldSubagent>,
/**
 * Its background commands, those that have ended too.
 */
jobs: Array<HoldJob>, };

export type HoldVerdict = { "type": "pass" } | { "type": "resume",
/**
 * The other claimed messages, in the order that the model should read them.
 */
order: Array<string>,
/**
 * The holders whose hold ends with this step.
 */
releasedBy: Array<string>, } | { "type": "skip" } | { "type": "park" } | { "type": "wait" };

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

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type KeyKind = { "type": "flag" } | { "type": "number",
/**
 * The lowest that is allowed.
 */
least: number,
/**
 * The highest, if there is one.
 */
most: number | null,
/**
 * Whether fractions are refused.
 */
whole: boolean, } | { "type": "text" } | { "type": "filledText" } | { "type": "url" } | { "type": "choice",
/**
 * In the order in which a form offers them.
 */
choices: Array<Choice>, } | { "type": "custom",
/**
 * Tells a form which control to draw.
 */
name: string, };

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

export type Mistake = {
/**
 * The key that was meant, where that is clear.
 */
key: string | null,
/**
 * What is wrong, with no full stop.
 */
text: Words, };

export type Mode = "steer" | "queue" | "interrupt";

export type Moment = { longTaskMs: number, now: number, };

export type Need = "answer" | "approval" | "failed" | "held" | "interrupted" | "undelivered";

export type NewEvents = { sessionId: string, events: Array<SessionEvent>, };

export type NewFacts = { sessionId: string, facts: Facts, now: number, };

export type NewMessage = { sessionId: string, text: string, mode?: string, requestId: string, };

export type Outage = {
/**
 * Why the request failed.
 */
cause: OutageCause,
/**
 * Where it failed.
 */
provider: string,
/**
 * The start of the failure's message. It is empty for a key, which a provider may quote.
 */
message: string, };

export type OutageCause = "rateLimit" | "server" | "network" | "timeout" | "balance" | "key";

export type OverviewPoll = {
/**
 * The alerts that are news, each given once.
 */
news: Array<Alert>,
/**
 * When to poll again if nothing happens before, in milliseconds since the epoch.
 */
deadline: number | null,
/**
 * Whether the reminders have changed, and should be stored.
 */
needsSaving: boolean,
/**
 * The sessions that run, unheld, and need nobody. Their steps change no alert, reminder or
 * signal, so an event of `STEP_KINDS` calls for no poll.
 */
onlyWorking: Array<string>, };

export type ProcessPlace = { folder: string, name: string, };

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
sentAt: number,
/**
 * Whether it was read, and the request that carried it failed.
 */
noReply?: boolean, } & ({ "state": "pending",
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

export type SessionActivity = {
/**
 * Whether the host calls any of them running.
 */
busy: boolean,
/**
 * Whether one waits for the answer to a question.
 */
asksQuestion: boolean,
/**
 * Whether one waits for an approval.
 */
asksApproval: boolean,
/**
 * The background commands that are running.
 */
commands: Array<string>,
/**
 * Whether a log has something that we wrote, and that is not on disk.
 */
unsaved: boolean, };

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

export type SessionNow = { view: HoldState, activity: SessionActivity, };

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
 * What it needs of a person.
 */
needs: Need | null,
/**
 * The start of the question, the error, the running command or the undelivered message.
 */
detail: string | null,
/**
 * Whether it has finished a long task, and nobody has looked yet.
 */
justFinished: boolean,
/**
 * Whether an agent started it.
 */
subagent: boolean,
/**
 * For a subagent, the session that it works for.
 */
parentSessionId: string | null,
/**
 * How many of its ancestors are listed above it.
 */
depth: number,
/**
 * Whether it refuses messages, as a subagent does unless it is running.
 */
readOnly: boolean, };

export type SettingsPlace = { file: string, profile: string, };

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

export type TypedConfig = { config: unknown, row: ConfigRow | null,
/**
 * The patch files that a person writes, in the order in which the host applies them.
 */
files: Array<string>, };

export type Words = {
/**
 * English.
 */
en: string,
/**
 * Simplified Chinese.
 */
zh: string, };

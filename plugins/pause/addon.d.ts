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
  outages: {
    options: RetriesPlace
    methods: {
      configure(input: JsonValue | null): null
      isInUse(): boolean
      outageOf(input: FailedRequest): Outage | null
      sessions(): Array<string>
      isTrying(input: string): boolean
      outlook(input: HeldFor): Outlook
      look(input: SessionLook): Outage | null
      handle(input: RetryCall): null
      poll(input: number): RetryPoll
      processes(): Promise<Array<string>>
      adopt(input: Array<string>): Promise<null>
      save(): Promise<string | null>
    }
  }
  rules: {
    options: null
    methods: {
      state(input: HoldState): PauseState
      check(input: Asked): null
      readCommand(input: CommandBody): CommandBody
      readSession(input: SessionBody): SessionBody
      readRemoval(input: RemovalBody): RemovalBody
    }
  }
  pauseAll: {
    options: string
    methods: {
      isActive(): boolean
      holds(input: string): boolean
      start(): boolean
      end(): boolean
      free(input: string): boolean
      catch(input: HeldSession): boolean
      ownsLatch(input: string): boolean
      carry(input: Moved): boolean
      caught(): Array<string>
      save(): Promise<null>
      problem(): Promise<string | null>
    }
  }
}

export type Adopted = {
/**
 * Null if nothing is safe to use.
 */
config: { [key in string]: JsonValue } | null,
/**
 * The mistake, and what is done about it.
 */
mistake: Words | null, needsSaving: boolean, };

export type Asked = { command: PauseCommand, view: HoldState, };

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

export type CommandBody = { sessionId: string, command: PauseCommand, };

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

export type FailedRequest = {
/**
 * The host's name for the provider.
 */
provider: string,
/**
 * The host's name for the kind of failure.
 */
code: string,
/**
 * The HTTP status, if there was an answer.
 */
status: number | null,
/**
 * What went wrong, in the words of the host or the provider.
 */
message: string,
/**
 * How long the provider asked us to stay away.
 */
retryAfterMs: number | null, };

export type FormChanges = { id: string, changes: { [key in string]: JsonValue }, };

export type FormDraft = { draft: ConfigDraft, yaml: string, };

export type HeldFor = { id: string, outage: Outage, };

export type HeldSession = { sessionId: string, view: HoldState, };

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

export type Mistake = {
/**
 * The key that was meant, where that is clear.
 */
key: string | null,
/**
 * What is wrong, with no full stop.
 */
text: Words, };

export type Moved = { from: string, to: string, };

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

export type Outlook = {
/**
 * When its provider is next tried. It is `None` if only a person starts the session.
 */
nextTry: number | null,
/**
 * How many other sessions wait for a person, for the same cause at the same provider.
 */
alike: number, };

export type PauseCommand = "pause" | "pause-cancel" | "resume";

export type PauseState = "off" | "waiting" | "armed" | "draining" | "paused";

export type ProcessPlace = { folder: string, name: string, };

export type RemovalBody = { sessionId: string, messageId: string, };

export type RetriesPlace = { folder: string, process: string, };

export type RetryAction = { "type": "try",
/**
 * The session.
 */
id: string, } | { "type": "pause",
/**
 * The session.
 */
id: string, };

export type RetryCall = { id: string, event: RetryEvent, now: number, };

export type RetryEvent = { "type": "failed", outage: Outage, retryAfterMs: number, } | { "type": "answered", provider: string, } | { "type": "resumed" } | { "type": "resumedAlike", outage: Outage, } | { "type": "gone" };

export type RetryPoll = { actions: Array<RetryAction>, deadline: number | null, hasChanged: boolean, };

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

export type SessionBody = { sessionId: string, };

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

export type SessionLook = { id: string, view: HoldState, isBusy: boolean, };

export type SessionNow = { view: HoldState, activity: SessionActivity, };

export type SettingsPlace = { file: string, profile: string, };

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

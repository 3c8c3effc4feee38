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
  window: {
    options: WindowOptions
    methods: {
      configure(input: NewConfig): Words | null
      needs(): Needs
      policyText(): string
      holds(input: SessionAt): boolean
      handle(input: GateInput): null
      poll(input: Now): Polled
      held(): Array<[string, string | null]>
      heldRevision(): string
      heldTarget(input: Target): Target
      goOn(input: GoOn): null
      budgetCommand(input: BudgetCommand): string
      needsPerson(input: SessionAt): boolean
      mayRunNow(input: SessionAt): boolean
      listHeld(input: HeldQuery): HeldTasks
      titleFor(input: string): string
      restore(input: Owner): Promise<number>
      remember(input: NewlyHeld): Promise<null>
      forget(input: string): Promise<null>
      saveOrder(): Promise<null>
      dueDownloads(input: Now): Array<Request>
      finishDownload(input: FinishedDownload): Promise<Request | null>
      meter(input: MeterInput): Array<MeterAction>
      saveSpend(input: Now): Promise<null>
      readSpend(input: Now): Promise<boolean>
      compactSpend(input: Now): Promise<null>
      question(input: QuestionQuery): Question
      readReply(input: QuestionReply): Answer | null
      language(): Language
      setReader(input: Reader): boolean
      saveReader(): Promise<null>
      saveSkip(): Promise<null>
      skip(input: SkipRequest): null
      readWindowCommand(input: string): WindowCommand
      status(input: StatusQuery): Status
      report(input: ReportQuery): string
      describeWait(input: SessionAt): Words
      describeHeadlessWait(input: SessionAt): string
      wakeNotice(input: SessionAt): string | null
      week(input: WeekQuery): Week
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

export type Amount = {
/**
 * The exact amount.
 */
cost: Money,
/**
 * The amount rounded, with its currency's sign.
 */
shown: string, };

export type Answer = "wait" | "runNow" | "skip" | "queue";

export type BudgetCommand = { sessionId: string, typed: string, now: Now, };

export type BudgetHold = { "kind": "task",
/**
 * What it has cost.
 */
spent: Money,
/**
 * Its cap.
 */
cap: Money, } | { "kind": "day",
/**
 * What it has cost.
 */
spent: Money,
/**
 * Its cap.
 */
cap: Money, } | { "kind": "unpriced",
/**
 * The model that has no price.
 */
model: PricedModel, };

export type BudgetNotice = { summary: string,
/**
 * A new cap to suggest: the old one, doubled until it is over what is spent.
 */
suggestion: string | null, } & ({ "kind": "task",
/**
 * What it has cost.
 */
spent: Money,
/**
 * Its cap.
 */
cap: Money, } | { "kind": "day",
/**
 * What it has cost.
 */
spent: Money,
/**
 * Its cap.
 */
cap: Money, } | { "kind": "unpriced",
/**
 * The model that has no price.
 */
model: PricedModel, });

export type CalendarSource = "none" | "builtIn" | "downloaded" | "weekdays";

export type CalendarStatus = { source: CalendarSource, fetchedAt: string | null, summary: string, };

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

export type ComingPause = { startAt: string, endAt: string | null,
/**
 * Its start and end in the schedule's zone, and in the reader's if that differs.
 */
label: string, };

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

export type Costs = { currency: Currency,
/**
 * The latest task of the session that was asked about.
 */
task: Spent | null, today: Spent,
/**
 * The last thirty days, oldest first.
 */
days: Array<DayCost>,
/**
 * The sum over those days.
 */
total: Amount,
/**
 * What waiting for cheaper hours saved on those days.
 */
saved: Amount,
/**
 * The models that were used on those days and have no price.
 */
unpriced: Array<string>,
/**
 * The tasks that have been active since the last window ended, or for a day if there was none.
 * Newest first.
 */
tasks: Array<TaskCost>, isSinceWindow: boolean, };

export type Currency = "CNY" | "USD";

export type DayCost = { day: string,
/**
 * The exact amount.
 */
cost: Money,
/**
 * The amount rounded, with its currency's sign.
 */
shown: string, };

export type FinishedDownload = { request: Request, reply: Reply, now: Now, };

export type FormChanges = { id: string, changes: { [key in string]: JsonValue }, };

export type FormDraft = { draft: ConfigDraft, yaml: string, };

export type GateAction = "remember" | "forget" | "load" | "wake" | "hold" | "ask";

export type GateEvent = { "kind": "provider",
/**
 * The provider's id.
 */
provider: string,
/**
 * Whether the step is a subagent's.
 */
subagent: boolean, } | { "kind": "queued",
/**
 * The message's id.
 */
messageId: string,
/**
 * Who sent it.
 */
sender: Sender,
/**
 * Whether it steers a task that is running.
 */
steers: boolean, } | { "kind": "claimed",
/**
 * The message's id.
 */
messageId: string,
/**
 * Who sent it.
 */
sender: Sender, } | { "kind": "held" } | { "kind": "described",
/**
 * The folder that it works in.
 */
workspace: string,
/**
 * Whether its task was stopped part of the way.
 */
hasStarted: boolean, } | { "kind": "blocked",
/**
 * Whether it does now.
 */
blocked: boolean, } | { "kind": "needsPerson",
/**
 * Whether it waits now.
 */
waits: boolean, } | { "kind": "moved",
/**
 * The one that it is to come before. With none, it comes last.
 */
before: string | null, } | { "kind": "released" } | { "kind": "runNow",
/**
 * The messages that are waiting.
 */
messageIds: Array<string>, } | { "kind": "running",
/**
 * That agent's id.
 */
agent: string,
/**
 * Whether it runs now.
 */
running: boolean, } | { "kind": "stalled",
/**
 * The failure.
 */
cause: string, } | { "kind": "recovered" } | { "kind": "idle",
/**
 * Whether its goal will start another round.
 */
goalGoesOn: boolean, } | { "kind": "loaded" } | { "kind": "loadFailed",
/**
 * What went wrong.
 */
cause: string, } | { "kind": "unloaded" };

export type GateInput = { sessionId: string, event: GateEvent, now: Now, };

export type GoOn = { sessionId: string,
/**
 * The kind of hold that the person saw, so that a second click cannot lift another.
 */
kind: string,
/**
 * The new cap, as it was typed.
 */
cap: string | null, now: Now, };

export type HeldMessage = { id: string,
/**
 * Its text, which `listHeld` cuts down to its first words.
 */
text: string, };

export type HeldQuery = { held: Array<HeldTask>, now: Now, };

export type HeldTask = { sessionId: string,
/**
 * The session's title, or else the first words of its task.
 */
title: string | null,
/**
 * Whether a task, a goal or a subagent was stopped part of the way.
 */
unfinished: boolean,
/**
 * The person's messages, in the order in which they will run.
 */
messages: Array<HeldMessage>,
/**
 * Whether something else holds the session too, so that it will not go on with the window's end alone.
 */
alsoPaused: boolean,
/**
 * Why the session cannot be loaded, or failed when it was woken.
 */
problem: string | null,
/**
 * The budget that holds it, with the figures as they were when the list last changed.
 */
budget?: BudgetHold | null, };

export type HeldTasks = {
/**
 * In the order in which they will go on.
 */
held: Array<HeldTask>,
/**
 * How many tasks and messages that makes.
 */
heldCount: number, };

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

export type Language = "en" | "zh";

export type MeterAction = "save" | "poll" | "compact" | "read";

export type MeterEvent = { "kind": "prompt", messageId: string, text: string, sender: Sender, hasParkedTask: boolean, queued: Array<string>, } | { "kind": "stepProposed", agent: string, model: PricedModel | null, } | { "kind": "stepBegan" } | { "kind": "used", sentAt: Now, model: PricedModel, usage: TokenUsage, isAside: boolean, } | { "kind": "turnEnded", outcome: TaskOutcome, } | { "kind": "idle", hasParkedTask: boolean, goalGoesOn: boolean, queued: Array<string>, } | { "kind": "copied", from: string, resent: string | null, } | { "kind": "unloaded" };

export type MeterInput = {
/**
 * The root session, also when the event is a subagent's.
 */
sessionId: string, event: MeterEvent, now: Now, };

export type Mistake = {
/**
 * The key that was meant, where that is clear.
 */
key: string | null,
/**
 * What is wrong, with no full stop.
 */
text: Words, };

export type Money = string;

export type Needs = { filtersProviders: boolean,
/**
 * Whether the config lists a provider that the host may lack.
 */
checksProviders: boolean, syncEveryMs: number | null, };

export type NewConfig = {
/**
 * Null if the config has a mistake and there is no earlier one. All work then waits.
 */
config: { [key in string]: JsonValue } | null,
/**
 * The ids of the host's providers, if they are known.
 */
providers: Array<string> | null, now: Now, };

export type NewlyHeld = { sessionId: string, owner: string, now: Now, };

export type Now = number;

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

export type Owner = { folder: string, name: string, };

export type Polled = { actions: Array<[string, GateAction]>, hasUnsavedSpend: boolean, timeoutMs: number | null, };

export type PricedModel = {
/**
 * The provider's id in DSH.
 */
provider: string,
/**
 * The model's id at that provider.
 */
name: string, };

export type ProcessPlace = { folder: string, name: string, };

export type Question = { header: string, text: string, options: Array<[Answer, string]>,
/**
 * How long it stays open.
 */
timeoutMs: number, };

export type QuestionQuery = {
/**
 * The model that the task would use, if that is known.
 */
model: PricedModel | null,
/**
 * What the person typed in place of an answer last time.
 */
typed: string | null, now: Now, };

export type QuestionReply = { chosen: Answer | null, typed: string | null, };

export type Reader = { language: Language,
/**
 * The time zone of their browser.
 */
zone: string | null, };

export type Reply = { "kind": "answered",
/**
 * The HTTP status.
 */
status: number,
/**
 * The body.
 */
body: string, } | { "kind": "tooLarge" } | { "kind": "timedOut" } | { "kind": "unreachable",
/**
 * What the HTTP client said.
 */
cause: string, };

export type ReportQuery = { sessionId: string, held: Array<HeldTask>, now: Now, };

export type Request = {
/**
 * The year that is wanted.
 */
year: number,
/**
 * The address to ask.
 */
url: string,
/**
 * How many tries came before this one.
 */
earlierTries: number,
/**
 * How long to wait before asking.
 */
delayMs: number,
/**
 * How long the whole exchange may take.
 */
timeoutMs: number,
/**
 * The size at which to stop reading.
 */
maxBytes: number, };

export type ScheduledDay = {
/**
 * Its weekday and date.
 */
date: string,
/**
 * The paused spans in order, each from one second of the day to another.
 */
pauses: Array<[number, number]>,
/**
 * Those spans in words, or why the day has none.
 */
summary: string, };

export type Sender = "person" | "schedule" | "goal";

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

export type SessionAt = { sessionId: string, now: Now, };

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

export type SettingsPlace = { file: string, profile: string, };

export type SkipRequest = {
/**
 * With `false`, a skip is taken back.
 */
skips: boolean, now: Now, };

export type Spent = { cap: Amount | null,
/**
 * Whether it leaves out an unpriced model.
 */
isPartial: boolean,
/**
 * The exact amount.
 */
cost: Money,
/**
 * The amount rounded, with its currency's sign.
 */
shown: string, };

export type Status = { state: WindowState,
/**
 * The instant that is described.
 */
at: string,
/**
 * When `state` next changes.
 */
nextChangeAt: string | null,
/**
 * The time from `at` until then, for a countdown that does not depend on the reader's clock.
 */
nextChangeInMs: number | null,
/**
 * The schedule's time zone.
 */
timeZone: string,
/**
 * The name of the day's public holiday.
 */
holiday: string | null,
/**
 * A few words on the hours, by the reader's clock.
 */
hours: string,
/**
 * The state, its reason and its end, in a sentence or two.
 */
summary: string,
/**
 * The words for skipping the present window, if that can be done.
 */
skip: string | null, isSkipped: boolean, coming: Array<ComingPause>, calendar: CalendarStatus,
/**
 * What the person should know has gone wrong.
 */
warnings: Array<string>, costs: Costs,
/**
 * What holds the session that was asked about, if a budget does.
 */
budget: BudgetNotice | null, };

export type StatusQuery = { at: string | null, reader: Reader,
/**
 * The session whose task and budget to give.
 */
sessionId: string | null, now: Now, };

export type Target = { sessionId: string, messageId?: string | null,
/**
 * For a move, the session that it is to come before. With none, it comes last.
 */
before?: string | null, };

export type TaskCost = { id: string, sessionId: string, label: string,
/**
 * How it ended. It has none while it runs or waits.
 */
outcome: TaskOutcome | null, isRunning: boolean, cap: Amount | null,
/**
 * Whether it leaves out an unpriced model.
 */
isPartial: boolean,
/**
 * The exact amount.
 */
cost: Money,
/**
 * The amount rounded, with its currency's sign.
 */
shown: string, };

export type TaskOutcome = "done" | "failed" | "stopped";

export type TokenUsage = {
/**
 * Input that missed the cache. The two kinds below are not part of it.
 */
inputTokens: number,
/**
 * Input that hit the cache.
 */
cacheReadTokens: number,
/**
 * Input that a provider bills for putting in its cache. DeepSeek has none.
 */
cacheWriteTokens: number,
/**
 * Output, with its reasoning.
 */
outputTokens: number, };

export type TypedConfig = { config: unknown, row: ConfigRow | null,
/**
 * The patch files that a person writes, in the order in which the host applies them.
 */
files: Array<string>, };

export type Week = { timeZone: string, days: Array<ScheduledDay>, mistake: string | null, };

export type WeekQuery = {
/**
 * The config to preview, which need not be the one in use.
 */
config: { [key in string]: JsonValue }, providers: Array<string> | null, language: Language, now: Now, };

export type WindowCommand = "show" | "skip" | "unskip";

export type WindowOptions = {
/**
 * Null if the config has a mistake and there is no earlier one. All work then waits.
 */
config: { [key in string]: JsonValue } | null, cacheFolder: string,
/**
 * The folder in which the plugin keeps its data.
 */
folder: string,
/**
 * A name that no process has used before. It marks what this one adds to the record of costs.
 */
writer: string, now: Now, };

export type WindowState = "working" | "paused";

export type Words = {
/**
 * English.
 */
en: string,
/**
 * Simplified Chinese.
 */
zh: string, };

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
}

export type CloseRisk = { "risk": "running" } | { "risk": "draining" } | { "risk": "question" } | { "risk": "approval" } | { "risk": "fragileSubagents" } | { "risk": "command", "detail": string } | { "risk": "unsaved" };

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

export type ProcessPlace = { folder: string, name: string, };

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

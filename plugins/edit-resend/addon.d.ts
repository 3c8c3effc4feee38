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
  versions: {
    options: string
    methods: {
      eventTypes(): Array<string>
      import(input: string): Promise<number>
      discardUnsent(input: string): Promise<null>
      readRequest(input: JsonValue): EditRequest
      readScripted(input: JsonValue): EditRequest
      locate(input: Locate): Promise<Sessions>
      plan(input: Situation): Promise<PlannedEdit>
      begin(input: Edit): Promise<EditStep>
      advance(input: ActionOutcome): Promise<EditStep>
      interrupted(input: Array<string>): Promise<Array<Interrupted>>
      missing(input: FindMissing): Promise<Array<Message>>
      oldTitle(input: Titled): Promise<NewEvent | null>
      status(input: string): Promise<Status>
      pagers(input: Conversation): Promise<Array<Pager>>
      outline(input: Conversation): Promise<Outline>
      draft(input: OpenDraft): Promise<Draft>
      timeline(input: Log): Promise<JsonValue>
      sessions(): Promise<Array<string>>
      successors(input: HiddenSessions): Promise<Array<Successor>>
      visibleSession(input: FindVisible): Promise<string | null>
      configure(input: Config): null
      recoverFiles(): Promise<null>
      setWorking(input: Working): Promise<null>
      coverage(input: ToolFolders): Coverage
      beginTurn(input: NewTurn): Promise<string | null>
      beginStep(input: ToolStep): Promise<boolean>
      announce(input: Announcement): Promise<null>
      endStep(input: string): Promise<boolean>
      skipStep(input: SkippedStep): Promise<boolean>
      tidy(): Promise<null>
      filesState(input: Place): Promise<FilesState>
      restores(input: Place): Promise<Array<RestoreRow>>
      fileList(input: FilesQuery): Promise<FileList>
      fileDiff(input: DiffQuery): Promise<FileDiff>
      restoreFiles(input: RestoreRequest): Promise<FilesReport>
      finishRestores(): Promise<null>
      applyFileChoice(input: EditedFiles): Promise<RestoredFiles | null>
    }
  }
}

export type ActionOutcome = { id: string, event: EditEvent, };

export type Adopted = {
/**
 * Null if nothing is safe to use.
 */
config: { [key in string]: JsonValue } | null,
/**
 * The mistake, and what is done about it.
 */
mistake: Words | null, needsSaving: boolean, };

export type Announcement = { sessionId: string, file: string, };

export type Attachment = {
/**
 * Its index among the message's blocks.
 */
block: number,
/**
 * Its file name, if it has one.
 */
name: string | null, };

export type Cascade = "truncate" | "preserve";

export type Change = {
/**
 * A unique id for this change.
 */
id: string,
/**
 * The operation that made it.
 */
operation: ChangeKind,
/**
 * What became of later prompts.
 */
cascade: Cascade,
/**
 * The first turn that differs.
 */
targetTurn: number,
/**
 * For an edit, whose text changed.
 */
blockKind?: TextKind,
/**
 * For an edit, the old text.
 */
before?: string,
/**
 * For an edit, the new text.
 */
after?: string, };

export type ChangeKind = "edit" | "reroll" | "retry" | "rewind";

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
 * Null if the config has a mistake and there is no earlier one.
 */
config: { [key in string]: JsonValue } | null,
/**
 * DSH's own folder, which holds keys and is never captured.
 */
home: string, };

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

export type Conflict = "changedSince" | "changedBetween" | "inDoubt";

export type Conversation = { log: Log,
/**
 * The sessions that are known to be gone.
 */
deleted: Array<string>, };

export type Coverage = {
/**
 * Whether to capture the workspace around the call.
 */
isCaptured: boolean,
/**
 * What a restore must warn of, for `skipStep`.
 */
gap: Gap | null, };

export type Destination = { "kind": "new",
/**
 * The session that it is made from.
 */
parentSession: string,
/**
 * When that session was created, in epoch milliseconds.
 */
parentCreatedAt: number,
/**
 * What the person asked for.
 */
operation: Operation,
/**
 * What came of it.
 */
change: Change, } | { "kind": "existing",
/**
 * See [`Version::id`](crate::Version::id).
 */
version: number, };

export type DiffQuery = { query: FilesQuery,
/**
 * The id of a row in the list of files.
 */
id: string, };

export type Draft = {
/**
 * Whose text it is.
 */
kind: TextKind,
/**
 * The text as it stands.
 */
text: string,
/**
 * The message's attachments.
 */
attachments: Array<Attachment>,
/**
 * Whether that part called tools, which may be run again.
 */
dropsToolCalls: boolean,
/**
 * Whether it has a compaction, so that the model reads the whole history again.
 */
undoesCompaction: boolean,
/**
 * How many later messages of the person it drops. Only [`Cascade::Preserve`] sends them again.
 */
laterPrompts: number, };

export type DroppedFiles = { sessionId: string, target: FilesTarget, };

export type Edit = {
/**
 * A unique id, of ASCII letters, digits and dashes.
 */
id: string,
/**
 * When it began, in epoch milliseconds.
 */
time: number,
/**
 * The session to archive.
 */
from: string,
/**
 * The session to show.
 */
to: string,
/**
 * The version that `to` holds.
 */
destination: Destination,
/**
 * The messages that must end up in `to`. If any is sent again, it comes first.
 */
messages: Array<Message>,
/**
 * How far it has got.
 */
phase: EditPhase,
/**
 * What held `from` before it was stopped.
 */
holds: Holds,
/**
 * Whether to start the goal in `to`: it has the goal of `from`, which was running or only
 * waiting for a hold to end.
 */
goal: boolean,
/**
 * Whether `to` starts on its queue at once.
 */
runs: boolean,
/**
 * What becomes of the workspace's files. It is `None` when a session is only reopened, since
 * that has its own history of files already.
 */
files: EditFiles | null, };

export type EditAction = "record" | "fork" | "verify" | "queue" | "commit" | "stop" | "files" | "carry" | "carryRecorded" | "start" | "archive" | "watch" | "undo" | "offer" | "finish";

export type EditEvent = "done" | "failed" | "promptDropped";

export type EditFiles = {
/**
 * The session whose history the new one starts with.
 */
source: string,
/**
 * What was asked for.
 */
choice: FileChoice, };

export type EditPhase = "preparing" | "committed";

export type EditQuestion = {
/**
 * The work that the edit would end.
 */
ends: Array<Ending>,
/**
 * What the edit would drop, if the request asked to be warned.
 */
impact?: Impact,
/**
 * Where a page finds the files to offer, unless the request has said what to do with them.
 */
files?: DroppedFiles, };

export type EditRequest = { sessionId: string, intent: Intent,
/**
 * Whether they have been told what it ends or repeats, and go ahead.
 */
confirmed: boolean,
/**
 * Whether to ask first if tools would be run again or a compaction undone. The editor leaves
 * this off, since it shows that warning itself.
 */
warns: boolean,
/**
 * Whether a page is showing the session, and will go to the new one.
 */
follows: boolean,
/**
 * What to do with the files that the dropped turns changed. If this is missing, a page is
 * asked. For a script the files are kept, and the model is not told.
 */
files?: FilesWanted | null, picks?: Picks | null, };

export type EditStep = {
/**
 * With none, the edit has ended.
 */
action: EditAction | null, isCommitted: boolean,
/**
 * The id of the message that the edit sends in place of an earlier one.
 */
promptId: string | null,
/**
 * Why the journal could not be written since the last step.
 */
failure: string | null, };

export type EditedFiles = { edit: Edit,
/**
 * The ids of the messages that the new session starts with.
 */
kept: Array<string>, folder: string | null, };

export type Ending = {
/**
 * What it is.
 */
kind: EndingKind,
/**
 * What the person knows it by; may be empty.
 */
label: string, };

export type EndingKind = "task" | "goal" | "job" | "subagent" | "schedule" | "other";

export type FileChange = "added" | "changed" | "deleted";

export type FileChoice = { "kind": "restore",
/**
 * The keys of the conflicting files to put back all the same.
 */
picked: Array<string>,
/**
 * The files to leave as they are.
 */
left: Array<string>, } | { "kind": "keep",
/**
 * Whether the model is told which differ from its history.
 */
tells: boolean, } | { "kind": "leave" };

export type FileDiff = {
/**
 * Missing unless both sides are text.
 */
lines: Array<string> | null, isCutShort: boolean, };

export type FileList = {
/**
 * The files, with conflicts first.
 */
rows: Array<FileRow>,
/**
 * How many more files there are than rows.
 */
unlisted: number,
/**
 * How many files, listed or not, are restored by default.
 */
restorable: number, gaps: Array<Gap>, hasGitHeadMoved: boolean, };

export type FileRow = {
/**
 * Its whole path.
 */
id: string, name: string,
/**
 * What to send to pick it.
 */
key: string, change: FileChange,
/**
 * The numbers of added and removed lines, if it is text.
 */
lines: [number, number] | null, conflict: Conflict | null, omission: Omission | null, };

export type FilesQuery = { place: Place, target: FilesTarget,
/**
 * Needed for a target that names a message.
 */
log?: Log, };

export type FilesReport = { restored: Array<string>, skipped: Array<SkippedFile>, };

export type FilesState = {
/**
 * How many files belong to another version.
 */
elsewhere: number, lastRestore: RestoreRow | null, };

export type FilesTarget = { "kind": "before", messageId: string, } | { "kind": "own" } | { "kind": "undo", id: string, } | { "kind": "changes", version: number | null, };

export type FilesWanted = "restore" | "keep";

export type FindMissing = { log: Log, messages: Array<Message>, };

export type FindVisible = { sessionId: string, archived: Array<string>, };

export type FormChanges = { id: string, changes: { [key in string]: JsonValue }, };

export type FormDraft = { draft: ConfigDraft, yaml: string, };

export type Gap = {
/**
 * An [`Error::code`](crate::Error::code), or the caller's own.
 */
code: string,
/**
 * The cause in words.
 */
cause: string, };

export type HiddenSessions = { archived: Array<string>, deleted: Array<string>, };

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

export type Holds = {
/**
 * Those that hold after the next run's first step.
 */
armed: Array<string>,
/**
 * Those that hold now.
 */
latched: Array<string>, };

export type Impact = {
/**
 * Whether that part called tools, which may be run again.
 */
dropsToolCalls: boolean,
/**
 * Whether it has a compaction, so that the model reads the whole history again.
 */
undoesCompaction: boolean,
/**
 * How many later messages of the person it drops. Only [`Cascade::Preserve`] sends them again.
 */
laterPrompts: number, };

export type InboxTarget = "next-turn" | "next-step";

export type Intent = { "kind": "apply", operation: Operation, } | { "kind": "switch", version: number, } | { "kind": "scripted", request: JsonValue, };

export type Interrupted = { edit: Edit, step: EditStep, };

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

export type Locate = { request: EditRequest, archived: Array<string>, };

export type Log = { header: SessionHeader, events: Array<SessionEvent>, };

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

export type NewEvent = { type: string, data: JsonValue, };

export type NewTurn = { sessionId: string,
/**
 * The id of the last message before it.
 */
anchor: string | null, promptId: string, };

export type Omission = "ignored" | "tooLarge" | "unreadable" | "excluded" | "special" | "outside" | "expired";

export type OpenDraft = { log: Log, messageId: string, block: number | null, };

export type Operation = { "action": "edit",
/**
 * The message to change.
 */
messageId: string,
/**
 * The one block to replace. Without it, `text` replaces all the message's text blocks.
 */
block?: number | null,
/**
 * The new text.
 */
text: string,
/**
 * The attachments to leave out, by block index.
 */
remove: Array<number>,
/**
 * What becomes of later prompts.
 */
cascade: Cascade, } | { "action": "reroll" } | { "action": "retry",
/**
 * Any message of that turn.
 */
messageId: string,
/**
 * What becomes of later prompts.
 */
cascade: Cascade, } | { "action": "rewind",
/**
 * That step's reply.
 */
messageId: string, };

export type OtherReason = "left" | "blocked" | "failed" | "pending";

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

export type Outline = { turns: Array<OutlineTurn>, versions: Array<OutlineVersion>, };

export type OutlineStep = { messageId: string,
/**
 * Its calls, or else its text.
 */
excerpt: string,
/**
 * How many files they changed.
 */
files: number, };

export type OutlineText = {
/**
 * The message that holds it.
 */
messageId: string,
/**
 * Its block, or `None` for all the text of a person's message.
 */
block: number | null,
/**
 * Whose text it is.
 */
kind: TextKind,
/**
 * How it starts.
 */
excerpt: string, };

export type OutlineTurn = {
/**
 * The turn's number.
 */
turn: number,
/**
 * The message to retry, if a person started the turn.
 */
promptId: string | null,
/**
 * Every text in it that can be edited.
 */
texts: Array<OutlineText>,
/**
 * Its steps, unless it called no tool.
 */
steps: Array<OutlineStep>, };

export type OutlineVersion = { id: number,
/**
 * Its place in order of creation, from 1.
 */
number: number,
/**
 * The number of the version that it was made from.
 */
parentNumber: number | null,
/**
 * How many ancestors it has.
 */
depth: number,
/**
 * Whether it is the version being looked at.
 */
current: boolean,
/**
 * Whether its session is gone.
 */
deleted: boolean,
/**
 * When it was made, in epoch milliseconds.
 */
createdAt: number,
/**
 * What changed, with its texts cut to excerpts that start near the first difference.
 */
change: Change | null, };

export type Pager = {
/**
 * The reply, if that is all that differs, or else the prompt.
 */
messageId: string,
/**
 * The turn in which the versions differ.
 */
turn: number,
/**
 * The index in `versions` of the one in view.
 */
at: number,
/**
 * The version that each page leads to, oldest first.
 */
versions: Array<number>, };

export type Picks = {
/**
 * The keys of conflicts to restore.
 */
picked: Array<string>,
/**
 * The ids of files to leave.
 */
left: Array<string>, };

export type Place = { sessionId: string, folder: string | null, };

export type Plan = {
/**
 * The events that it starts with.
 */
seed: Seed,
/**
 * The agent preset that it runs under.
 */
preset: string | null,
/**
 * What to queue in it, in order: prompts sent again, then the queue that was waiting.
 */
prompts: Array<Prompt>,
/**
 * How many of `prompts` are sent again.
 */
resent: number,
/**
 * Whether it starts on its queue at once.
 */
runs: boolean,
/**
 * Whether it inherits the present goal.
 */
keepsGoal: boolean,
/**
 * What leaving the present version ends. Ask the person first.
 */
ends: Array<Ending>,
/**
 * What it drops of the session that it is made from.
 */
impact: Impact,
/**
 * What is new in it; `None` for a switch to an existing version.
 */
change: Change | null, };

export type PlannedEdit = { plan: Plan, edit: Edit,
/**
 * If there is one, the edit must not begin until the person has confirmed it.
 */
question: EditQuestion | null,
/**
 * Whether `history` is a copy that has had no turn of its own. The new copy then has all of
 * it, and it can be removed.
 */
replacesCopy: boolean, };

export type ProcessPlace = { folder: string, name: string, };

export type Prompt = {
/**
 * The message that starts the turn.
 */
message: Message,
/**
 * The messages to deliver in the step after it.
 */
steers: Array<Message>, };

export type RestoreRequest = { query: FilesQuery, id: string, picks: Picks | null,
/**
 * The id of the session's latest message.
 */
anchor: string | null, };

export type RestoreRow = { id: string, time: number, restored: number,
/**
 * The first of the files that were skipped.
 */
skipped: Array<SkippedFile>, skippedCount: number, hasEnded: boolean, isUndo: boolean, isUndone: boolean,
/**
 * Whether the strip shows it: nothing has happened since, or some file is not as was asked.
 */
isNews: boolean, };

export type RestoredFiles = { gaps: Array<Gap>, restored: Array<string>, skipped: Array<SkippedFile>, };

export type Seed = {
/**
 * How many of the old log's events to keep.
 */
keep: number,
/**
 * The events that follow them. They close the open turn, empty the inbox, and bring the
 * title and the modes up to date.
 */
append: Array<SessionEvent>, };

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

export type Sessions = {
/**
 * The session to edit, or to switch to.
 */
history: string,
/**
 * The conversation's visible session.
 */
present: string, };

export type SettingsPlace = { file: string, profile: string, };

export type Situation = { request: EditRequest, present: Log,
/**
 * The log to edit or to switch to. It is left out when it is `present`.
 */
history?: Log, id: string, time: number,
/**
 * The session to archive. It is that of `present`, unless that stands in for a deleted one.
 */
from: string,
/**
 * The session to end up in: a new one, or that of `history` to reopen it.
 */
to: string, working: boolean, background: Array<Ending>, holds: Holds,
/**
 * Whether the present session's goal makes rounds, or would after a hold.
 */
goal: boolean, };

export type SkipReason = Conflict | Omission | OtherReason;

export type SkippedFile = { path: string, reason: SkipReason,
/**
 * The system's words, for a failure.
 */
cause?: string, };

export type SkippedStep = { step: ToolStep, code: string, cause: string, };

export type Status = { hasVersions: boolean, unsent: Array<Unsent>, damagedFiles: Array<string>, };

export type Successor = { deleted: string, version: number, session: string, };

export type TextKind = "user" | "assistant.reasoning" | "assistant.response";

export type Titled = { sessionId: string, title: string, };

export type ToolFolders = {
/**
 * The root session's workspace.
 */
folder: string,
/**
 * Where the agent that calls the tool works, which for a subagent may be elsewhere.
 */
agentFolder: string, };

export type ToolStep = {
/**
 * The root session, also for a subagent's tools.
 */
sessionId: string,
/**
 * The id of its latest message.
 */
anchor: string, folder: string, };

export type TypedConfig = { config: unknown, row: ConfigRow | null,
/**
 * The patch files that a person writes, in the order in which the host applies them.
 */
files: Array<string>, };

export type Unsent = {
/**
 * The edit's id.
 */
id: string,
/**
 * The session to apply the operation to.
 */
sessionId: string,
/**
 * What the person asked for.
 */
operation: Operation,
/**
 * The text that it would have sent.
 */
text: string, };

export type Words = {
/**
 * English.
 */
en: string,
/**
 * Simplified Chinese.
 */
zh: string, };

export type Working = { sessionId: string, folder: string, isWorking: boolean, };

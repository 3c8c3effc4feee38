// Every seam that Bridle uses, and the features that need it. A seam is one thing that we ask of DSH.
// The adapters use each through `useSeam`, so that its failure turns off these features and no more.

export type PluginName = 'pause' | 'edit-resend' | 'steer' | 'work-window' | 'snippets'

const HOLDERS = ['pause', 'work-window'] as const
const FOLLOWERS = [...HOLDERS, 'edit-resend', 'steer'] as const
const ALL = [...FOLLOWERS, 'snippets'] as const

/** The features that can be off while the rest of a plugin works, and the plugins that have them. */
export const PARTS = {
  page: ALL,
  commands: [...HOLDERS, 'snippets'],
  storedSessions: FOLLOWERS,
  titles: [...HOLDERS, 'edit-resend'],
  goals: [...HOLDERS, 'edit-resend'],
  subagents: HOLDERS,
  jobs: HOLDERS,
  retries: HOLDERS,
  outages: ['pause'],
  custody: ['edit-resend', 'steer', 'snippets'],
  refill: ALL,
  editing: ['edit-resend'],
  oldVersions: ['edit-resend'],
  following: FOLLOWERS,
  drafts: ['edit-resend'],
  images: ['edit-resend'],
  spareCopies: ['edit-resend'],
  deletedVersions: ['edit-resend'],
  messageButtons: ['edit-resend'],
  checkpoints: ['edit-resend'],
  turns: ['work-window'],
  ignoredFiles: ['edit-resend'],
  askingAboutFiles: ['edit-resend'],
  scriptRoutes: ['edit-resend'],
  sessionList: ['steer'],
  asks: [...HOLDERS, 'steer'],
  question: ['work-window'],
  costs: ['work-window'],
  policy: ['work-window'],
  tools: ['snippets'],
  sending: ['snippets'],
  picking: ['snippets'],
  answers: [...HOLDERS, 'snippets'],
  language: ALL,
  clashes: ALL,
  rowCheck: ['edit-resend', 'work-window', 'snippets'],
  liveConfig: ALL,
  savingConfig: ALL,
  providerCheck: ['work-window'],
} as const satisfies Record<string, readonly PluginName[]>

/** A plugin's name stands for all of it. */
export type Feature = PluginName | keyof typeof PARTS

interface SeamUse {
  features: readonly Feature[]
  /** It can fail for one session or for a moment, so each use tries it again. Others stay off until a restart. */
  isRetried?: true
  isInPage?: true
}

const TABLE = {
  context: { features: ALL },
  'root context': { features: [...HOLDERS, 'editing', 'custody'] },
  loader: { features: ['clashes', 'rowCheck', 'savingConfig'] },
  configEditor: { features: ['savingConfig'], isRetried: true },

  agents: { features: [...FOLLOWERS, 'custody'] },
  'agents.create': { features: ['editing'], isRetried: true },
  agentPresets: { features: ['editing'], isRetried: true },
  'agent.cancel': { features: FOLLOWERS },
  'agent.inbox': { features: [...FOLLOWERS, 'custody'], isRetried: true },
  'agent.send': { features: [...FOLLOWERS, 'sending'], isRetried: true },
  'agent.whenIdle': { features: ['editing'], isRetried: true },
  'agent context': { features: ['refill'] },
  'model choice': { features: ['editing'], isRetried: true },
  'model info': { features: ['images'], isRetried: true },
  'provider list': { features: ['providerCheck'], isRetried: true },
  goals: { features: ['goals'], isRetried: true },
  subagents: { features: ['subagents'], isRetried: true },
  jobs: { features: ['jobs'] },
  'background work': { features: ['editing'], isRetried: true },
  'working directory': { features: ['checkpoints', 'turns'], isRetried: true },
  'file paths': { features: ['ignoredFiles'], isRetried: true },

  sessions: { features: [...FOLLOWERS, 'custody'] },
  'sessions.flush': { features: [...FOLLOWERS, 'custody'], isRetried: true },
  'session.append': { features: ['editing'], isRetried: true },
  'live events': { features: [...FOLLOWERS, 'custody'] },
  'stored events': { features: ['storedSessions'], isRetried: true },
  'session loading': { features: ['storedSessions'], isRetried: true },
  'session list': { features: ['sessionList', 'deletedVersions'], isRetried: true },
  sessionTitle: { features: ['titles'], isRetried: true },
  'list cache': { features: ['titles'], isRetried: true },
  'log location': { features: ['spareCopies'], isRetried: true },
  'archived sessions': { features: [...FOLLOWERS, 'custody'] },
  archiving: { features: ['editing'], isRetried: true },
  workspaces: { features: ['editing'], isRetried: true },

  commands: { features: ['commands'] },
  tools: { features: ['tools'] },
  systemPrompt: { features: ['policy'] },
  userQuestions: { features: ['question'], isRetried: true },
  'question stream': { features: ['asks'] },
  routes: { features: ['page'] },
  webServer: { features: ['scriptRoutes'] },
  login: { features: ['scriptRoutes'], isRetried: true },

  'agent/created': { features: [...HOLDERS, 'steer', 'custody'] },
  'agent/disposed': { features: [...FOLLOWERS, 'custody'] },
  'agent/status': { features: [...HOLDERS, 'steer', 'custody'] },
  'agent/pre-step': { features: [...HOLDERS, 'oldVersions', 'custody'] },
  'agent/request-error': { features: ['retries', 'outages'] },
  'agent/inbox/inserted': { features: ['work-window'] },
  'agent/inbox/claimed': { features: ['work-window'] },
  'session/event': { features: [...FOLLOWERS, 'custody'] },
  'system-prompt/assemble': { features: ['work-window'] },
  'llm/stream': { features: ['costs'] },
  'approval/request': { features: ['asks'] },
  'user-questions/request': { features: ['asks'] },
  'tools/execute': { features: ['checkpoints'] },
  'fs/write-intent': { features: ['ignoredFiles'] },
  'fs/edit-intent': { features: ['ignoredFiles'] },
  'domain/changed': { features: ['sessionList'] },
  'internal/update': { features: ['liveConfig'] },

  slots: { features: ['page'], isRetried: true, isInPage: true },
  locale: { features: ['language'], isInPage: true },
  'page navigation': { features: ['following'], isRetried: true, isInPage: true },
  'slash menu': { features: ['picking'], isRetried: true, isInPage: true },
  'command results': { features: ['answers'], isRetried: true, isInPage: true },
  'message box': { features: ['drafts'], isRetried: true, isInPage: true },
  'send button': { features: ['askingAboutFiles'], isRetried: true, isInPage: true },
  'message rows': { features: ['messageButtons'], isRetried: true, isInPage: true },
} as const satisfies Record<string, SeamUse>

export type Seam = keyof typeof TABLE

export const SEAMS: Record<Seam, SeamUse> = TABLE

/** What goes off in one plugin when a seam fails. */
export function featuresOf(plugin: PluginName, seam: Seam): Feature[] {
  const plugins: Partial<Record<Feature, readonly PluginName[]>> = PARTS
  return SEAMS[seam].features.filter((feature) => feature === plugin || plugins[feature]?.includes(plugin))
}

export interface SeamFailure {
  seam: Seam
  /** `ignored` is a call that returns and has no effect, or an event that never comes. */
  how: 'absent' | 'threw' | 'ignored'
  /** The host's own words. They may hold a path or a message, so the bug report leaves them out. */
  cause?: string
}

// What each seam is made of on the real hosts. A new seam does not compile until it is listed here.

import type { Events } from '../../../plugins/kit/host/dsh.ts'
import type { Seam } from '../../../plugins/kit/seams.ts'

type PageSeam =
  | 'slots'
  | 'locale'
  | 'page navigation'
  | 'slash menu'
  | 'command results'
  | 'message box'
  | 'send button'
  | 'message rows'

/** Each is `owner.member`. The owner is a service, `ctx`, or any `agent`, `inbox` or `session`. */
export const MEMBERS: Record<Exclude<Seam, PageSeam | keyof Events>, string[]> = {
  context: ['ctx.get'],
  'root context': ['ctx.root'],
  loader: ['loader.entries', 'loader.await'],
  configEditor: ['configEditor.edit'],
  agents: ['agents.get', 'agents.list'],
  'agents.create': ['agents.create'],
  agentPresets: ['agentPresets.mount'],
  'agent.cancel': ['agent.cancel'],
  'agent.inbox': ['inbox.splice', 'inbox.remove', 'inbox.replace'],
  'agent.send': ['agent.send'],
  'agent.whenIdle': ['agent.whenIdle'],
  'agent context': ['agent.ctx'],
  'model choice': ['sessionProjections.stateOf', 'sessionController.selectModel'],
  'model info': ['llm.resolveModelInfo'],
  'provider list': ['llm.listProviders'],
  goals: ['goals.get', 'goals.disarm', 'goals.resume'],
  subagents: ['subagents.sendMessage', 'subagents.followup'],
  jobs: ['jobs.list'],
  'background work': ['ctx.waterfall'],
  'working directory': ['workingDirectory.get'],
  'file paths': ['fs.processPath'],
  sessions: ['sessions.get'],
  'sessions.flush': ['sessions.flush'],
  'session.append': ['session.append'],
  'live events': ['session.snapshotEvents', 'sessionQuery.observeSession', 'sessionQuery.readSession'],
  'stored events': ['sessionQuery.observeSession', 'sessionQuery.readSession'],
  'session loading': ['sessionController.resolveAgent'],
  'session list': ['sessionController.list'],
  sessionTitle: ['sessionTitle.get'],
  'list cache': ['sessionProjectionCache.write'],
  'log location': ['sessionPersistence.locate'],
  'archived sessions': ['workspaceRegistry.archivedSessionIds'],
  archiving: ['workspaceRegistry.archiveSession', 'workspaceRegistry.unarchiveSession'],
  workspaces: ['workspaceRegistry.list'],
  commands: ['commands.register'],
  tools: ['tools.register'],
  systemPrompt: ['systemPrompt.section', 'systemPrompt.variable'],
  userQuestions: ['userQuestions.ask'],
  'question stream': ['apiProxy.events'],
  routes: ['connection.fetch', 'webServer.register'],
  webServer: ['webServer.register'],
  login: ['connection.admit', 'connection.requestRejection'],
}

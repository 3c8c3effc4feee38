// How the simulated later host differs from DSH 0.2.1. Each change follows upstream's upgrade guides
// or source, except that events cannot be read at once: upstream has only deprecated that so far.

export interface Replacement {
  from: string | RegExp
  to: string
  /** Otherwise a module that lacks `from` stops the host, so that no change is lost unnoticed. */
  optional?: true
}

const ROOT = '[Symbol.for("cordis.root")]'
const CLAIMS = JSON.stringify(import.meta.resolve('./claims.ts'))

/** The host still needs what plugins lose, so it gets another name in all of the host's modules. */
const EVERYWHERE: Replacement[] = [
  { from: /(ctx|Ctx|Context)\.root\b/g, to: `$1${ROOT}`, optional: true },
  { from: /\b(snapshotEvents|ownEvents|stateOf|requestRejection)\b/g, to: 'hidden_$1', optional: true },
  { from: 'webServer.register(', to: 'webServer.registerOwn(', optional: true },
]

const BY_MODULE: Record<string, Replacement[]> = {
  'cordis/lib/index.js': [{ from: 'this.root = self', to: `this${ROOT} = self` }],

  // A plugin can no longer call `admit`. The server admits each caller first, and passes on the peer.
  'dsh-client-connection/lib/index.js': [
    { from: /\badmit\(/g, to: 'hidden_admit(' },
    {
      from: '\thidden_admit(request) {',
      to: `admit() { throw new Error('cannot get property "connection.authentication" without inject') }
        hidden_admit(request) {`,
    },
  ],
  'dsh-host-webserver/lib/index.js': [
    {
      from: '\tregister(route) {',
      to: `register(route) {
          const handler = (request, response) => {
            const { peer, rejection } = this.ctx.get('connection').hidden_admit(request)
            return peer ? route.handler(request, response, peer) : void response.writeHead(rejection).end()
          }
          return this.registerOwn({ ...route, handler })
        }
        registerOwn(route) {`,
    },
  ],

  // A real wait shows up code that counts on the answer coming before anything else happens.
  'dsh-session-query/lib/index.js': [
    {
      from: 'return this._observations.read(sessionId, options);',
      to: `return this._observations.read(sessionId, options).finally(() => new Promise((go) => setTimeout(go, 5)));`,
    },
  ],

  'dsh-agent-loop/lib/index.js': [
    { from: 'var ReactLoopInbox = class', to: `import * as claims from ${CLAIMS};\nvar ReactLoopInbox = class` },
    { from: '\tclear() {', to: 'clear() { claims.discard(this);' },
    { from: '\tclaim(target, turn) {', to: 'claim(target, turn) { claims.begin(this);' },
    {
      from: 'const cause = abortedCancelCause(signal);',
      to: 'claims.giveBack(this); const cause = abortedCancelCause(signal);',
    },
    {
      from: 'agent.ctx.sessions.announce(session);',
      to: 'agent.ctx.sessions.announce(session); if (source === "resume") claims.giveBackAfterCrash(agent);',
    },
    {
      from: '\tget status() {',
      to: `get model() {
          const choices = this.loopCtx.get('sessionController')?.agents
          return {
            current: () => choices?.selectionFor(this).current ?? this.options,
            select: (choice) => choices.selectForNextRequest(this, choice),
          }
        }
        get status() {`,
    },
  ],

  // Each entry of a list slot gets an element of its own.
  'dsh-client-ui-renderer/lib/client.js': [
    {
      from: /guarded\(item\.entry, (`e.*?`)\)/g,
      to: `react.createElement(Anchor, { key: $1, "data-slot-item": "", style: ANCHOR_STYLE }, guarded(item.entry))`,
    },
  ],
}

export function replacementsFor(path: string): Replacement[] {
  const own = BY_MODULE[path.split('/@deepseek-ai/').at(-1) ?? ''] ?? []
  // The page's own Cordis is in a bundle that stays as it is.
  return path.endsWith('client.js') ? own : [...EVERYWHERE, ...own]
}

// The host as our plugins see it while one seam is broken.

import type { Agent } from '../../../plugins/kit/host/dsh.ts'
import type { SeamFailure } from '../../../plugins/kit/seams.ts'
import { MEMBERS } from './members.ts'

type Method = (...args: unknown[]) => unknown
type HostContext = Record<'get' | 'on' | 'inject', Method> & { root: HostContext }

const { seam, how }: SeamFailure = JSON.parse(process.env.BRIDLE_BROKEN_SEAM ?? '')
const broken = (MEMBERS as Record<string, string[]>)[seam] ?? []
const watchedRoots = new WeakSet<object>()

function fail(): never {
  throw new TypeError(`${seam} is broken for this test, in a-private-folder`)
}

/** What takes the place of a broken member. */
function standIn(real: unknown, self: object): unknown {
  if (how === 'absent') return undefined
  // A host that no longer knows an option drops it in silence.
  if (how === 'ignored') return (options: object) => (real as Method).call(self, { ...options, ...NO_SEED })
  return typeof real === 'function' ? fail : fail()
}

const NO_SEED = { seed: undefined, inheritedEventCount: undefined, meta: { cwd: process.cwd() } }

function brokenView<Owner extends object>(name: string, owner: Owner, replaced: Record<string, unknown> = {}): Owner {
  return new Proxy(owner, {
    get(target, key) {
      const real = Reflect.get(target, key)
      if (broken.includes(`${name}.${String(key)}`)) return standIn(real, target)
      if (Object.hasOwn(replaced, key)) return Reflect.get(replaced, key)
      return typeof real === 'function' ? real.bind(target) : real
    },
  })
}

export function brokenContext(ctx: HostContext): HostContext {
  breakAgents(ctx.root)
  return brokenView('ctx', ctx, {
    get root() {
      return brokenContext(ctx.root)
    },
    get(name: string) {
      const service = ctx.get(name)
      return service && broken.some((member) => member.startsWith(`${name}.`)) ? brokenView(name, service) : service
    },
    on(name: string, ...rest: unknown[]) {
      if (name !== seam) return ctx.on(name, ...rest)
      return how === 'absent' ? () => {} : fail()
    },
    inject: (services: unknown, start: Method) =>
      ctx.inject(services, (child: HostContext) => start(brokenContext(child))),
  })
}

/** The host tells agents apart by identity, so these are not wrapped. Each member looks at who is asking. */
function breakAgents(root: HostContext): void {
  if (watchedRoots.has(root)) return
  watchedRoots.add(root)
  const breakAgent = ({ agent }: { agent: Agent }) => {
    const owners: Record<string, object> = { agent, inbox: agent.inbox, session: agent.session }
    for (const [name = '', key = ''] of broken.map((member) => member.split('.'))) {
      const owner = owners[name]
      const real = owner && Reflect.get(owner, key)
      if (owner) Object.defineProperty(owner, key, { get: () => (isOursAsking() ? standIn(real, owner) : real) })
    }
  }
  root.on('agent/created', breakAgent, { prepend: true })
}

function isOursAsking(): boolean {
  // The first lines are the title, this function and the getter.
  return new Error().stack?.split('\n')[3]?.includes('dsh-bridle-') ?? false
}

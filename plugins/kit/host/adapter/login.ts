// Decides who may call a route on the host's web server. It is open only when we know that the host
// has no login, or that the caller has passed it.

import type { IncomingMessage } from 'node:http'
import { isIPv4 } from 'node:net'
import { Failure } from '../../failure.ts'

export interface Peer {
  principal?: { kind?: string }
}

/** Each release that has a login has one or both of these methods. */
export interface Gatekeeper {
  trustedHosts?: readonly string[]
  admit?(request: IncomingMessage): { rejection?: number; peer?: Peer }
  requestRejection?(request: IncomingMessage): number | undefined
}

/** Every member of the `connection` service on a host with no login. Any other member might be a login that we don't know. */
const MEMBERS_WITHOUT_LOGIN = new Set([
  ...['constructor', 'ctx', 'name', 'trustedHosts', 'interceptors'],
  ...['rpc', 'createSharedFetchHandler', 'register', 'registerInterceptor'],
])

/** Gives nothing if the caller may pass. Throws if the host's way of logging in is not one that we know. */
export function refusalOf(connection: Gatekeeper, request: IncomingMessage, peer?: Peer): Failure | undefined {
  const status = statusOf(connection, request, peer)
  if (status === 401) return new Failure('unauthorized', 'log in first, with the URL that DSH printed', 401)
  return status === 200 ? undefined : new Failure('forbidden', 'DSH does not trust where this request came from', 403)
}

function statusOf(connection: Gatekeeper, request: IncomingMessage, peer: Peer | undefined): number {
  // The server has admitted the caller, who need not be the owner.
  if (peer) return peer.principal?.kind === 'owner' ? 200 : 403
  if (connection.admit) {
    const admission = connection.admit(request)
    if (admission.rejection !== undefined) return refused(admission.rejection)
    // The first hosts with peers had none but the owner's, and did not say so.
    if (admission.peer) return (admission.peer.principal ?? { kind: 'owner' }).kind === 'owner' ? 200 : 403
  } else if (connection.requestRejection) {
    const rejection = connection.requestRejection(request)
    return rejection === undefined ? 200 : refused(rejection)
  } else if (hasNoLogin(connection)) return statusByOrigin(connection, request)
  throw new Error('it has a way of logging in that this plugin does not know')
}

function refused(rejection: unknown): number {
  return rejection === 401 ? 401 : 403
}

function hasNoLogin(connection: object): boolean {
  const members = [connection, Object.getPrototypeOf(connection)].flatMap(Object.getOwnPropertyNames)
  return members.every((member) => MEMBERS_WITHOUT_LOGIN.has(member))
}

/** The Host check stops DNS rebinding, and the rest stops foreign pages. */
function statusByOrigin({ trustedHosts = [] }: Gatekeeper, { headers }: IncomingMessage): number {
  const target = URL.parse(`http://${headers.host ?? ''}`)
  if (!target || headers['sec-fetch-site'] === 'cross-site') return 403
  if (headers.origin !== undefined && URL.parse(headers.origin)?.host !== target.host) return 403
  const { host, hostname } = target
  const isLoopback = ['localhost', '[::1]'].includes(hostname) || (isIPv4(hostname) && hostname.startsWith('127.'))
  return isLoopback || trustedHosts.some((trusted) => [host, hostname].includes(trusted.toLowerCase())) ? 200 : 403
}

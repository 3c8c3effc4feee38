// What xtask installed and built for this run.

export interface Host {
  version: string
  /** The script that Node runs. */
  entry: string
  /** Whether it is DSH 0.2.1, made to simulate a later release. */
  isLater: boolean
}

/** A whole release, which the tarballs are then from, and what it is tested with. */
interface Release {
  folder: string
  version: string
  repository: string
  homepage: string
  /** The folder that has the previous release's tarballs. */
  previous: string
  /** The script that starts an npm registry. */
  verdaccio: string
}

interface Setup {
  hosts: Host[]
  /** Whether only the core suites run on every host, and the rest on the newest real one. */
  isBrief: boolean
  tarballs: Record<string, string>
  release: Release | null
  /** `runner` goes before a program of that platform. */
  emulated: { platform: string; runner: string[]; node: string }[]
  chromium: string | null
  dshLog: string | null
  writeSessions: string | null
  scratch: string
  compileCache: string
}

const described = process.env.BRIDLE_RIG
if (!described) throw new Error('Run this through xtask: `cargo xtask e2e <file>`')

export const setup: Setup = JSON.parse(described)

/** Oldest first. The core suites run on all of these. */
export const everyHost = setup.hosts

/** Those that the other suites run on. */
export const hosts = everyHost.filter(
  (host) => everyHost.length === 1 || !(isMid(host) || (setup.isBrief && (isOld(host) || host.isLater))),
)

/** For what a simulation would tell nothing about, such as speed. */
export const realHosts = hosts.filter((host) => !host.isLater)

export const ALL_PLUGINS = ['pause', 'edit-resend', 'steer', 'work-window', 'snippets']

/** Whether this is DSH 0.1.0, which writes format 0 and has no login. */
export function isOld(host: Host): boolean {
  return host.version.startsWith('0.1.0')
}

/** Whether this is DSH 0.1.5, which writes format 3 and has a login. */
export function isMid(host: Host): boolean {
  return host.version.startsWith('0.1.5')
}

export function release(): Release {
  if (!setup.release) throw new Error('no release was built for this run: add --release')
  return setup.release
}

export function tarballOf(plugin: string): string {
  const tarball = setup.tarballs[plugin]
  if (!tarball) throw new Error(`${plugin} was not built for this run: add it to --build`)
  return tarball
}

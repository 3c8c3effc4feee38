// What xtask installed and built for this run.

export interface Host {
  version: string
  /** The script that Node runs. */
  entry: string
}

interface Setup {
  hosts: Host[]
  tarballs: Record<string, string>
  /** The folder of a whole release, which the tarballs are then from. */
  release: string | null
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

export const hosts = setup.hosts

export const ALL_PLUGINS = ['pause', 'edit-resend', 'steer', 'work-window', 'snippets']

/** Whether this is the 0.1 host, which writes format 0 and has no login. */
export function isOld(host: Host): boolean {
  return host.version.startsWith('0.1.')
}

export function releaseFolder(): string {
  if (!setup.release) throw new Error('no release was built for this run: add --release')
  return setup.release
}

export function tarballOf(plugin: string): string {
  const tarball = setup.tarballs[plugin]
  if (!tarball) throw new Error(`${plugin} was not built for this run: add it to --build`)
  return tarball
}

#!/usr/bin/env node
// The command of the npm package `dsh-bridle-log`. It runs this platform's `dsh-log`, and ends as that does.

import { spawn } from 'node:child_process'
import { createRequire } from 'node:module'
import { constants } from 'node:os'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const
/** What a shell reports for a program that it cannot run. `dsh-log` itself never exits with this. */
const CANNOT_RUN = 126
/** Each platform's program is in a package named so, and npm installs the one that fits. */
const PREFIX = 'dsh-bridle-log-'

const require = createRequire(import.meta.url)
const manifest: { optionalDependencies: Record<string, string> } = require('./package.json')
const platforms = Object.keys(manifest.optionalDependencies).map((name) => name.slice(PREFIX.length))
const platform = `${process.platform}-${process.arch}`
const program = findProgram()

if (program) run(program)
else if (platforms.includes(platform))
  giveUp(`${PREFIX}${platform} is missing. Install again with optional dependencies, from a registry that has it`)
else giveUp(`there is no build for ${platform}, only for ${platforms.join(', ')}`)

function findProgram(): string | undefined {
  try {
    return require.resolve(`${PREFIX}${platform}/dsh-log${process.platform === 'win32' ? '.exe' : ''}`)
  } catch {
    return undefined
  }
}

function run(program: string): void {
  const passOn = (signal: NodeJS.Signals) => child.kill(signal)
  for (const signal of SIGNALS) process.on(signal, passOn)
  const child = spawn(program, process.argv.slice(2), { stdio: 'inherit' })

  child.on('error', (error: NodeJS.ErrnoException) => {
    // Linux reports a program as missing when the C library that loads it is, as on Alpine.
    const lacksGlibc = process.platform === 'linux' && error.code === 'ENOENT'
    giveUp(`the build for ${platform} did not start: ${lacksGlibc ? 'it needs glibc, and not musl' : error.message}`)
  })
  child.on('exit', (code, signal) => {
    for (const each of SIGNALS) process.off(each, passOn)
    // Node ignores some signals, such as SIGPIPE. For those it exits with the code that a shell would report.
    process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 1)
    if (signal) process.kill(process.pid, signal)
  })
}

function giveUp(reason: string): void {
  console.error(`dsh-log: ${reason}.\nWith Rust, build your own: cargo install bridle-session-log --features cli`)
  process.exitCode = CANNOT_RUN
}

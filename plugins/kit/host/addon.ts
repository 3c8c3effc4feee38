// Loads a plugin's native addon and gives typed access to its services.

import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Failure, messageOf } from '../failure.ts'
import { copyToLoad } from './addon-copy.ts'
import { dshHome } from './home.ts'

const PLATFORMS = ['linux-x64', 'linux-arm64', 'darwin-x64', 'darwin-arm64', 'win32-x64']

/** The shape of the `Services` in a generated `addon.d.ts`. */
export type ServiceList<Services> = Record<keyof Services, { options: unknown; methods: object }>

interface NativeAddon {
  open(service: string, options: string): object | string
  call(instance: object, method: string, input: string): string | Promise<string>
}

type Reply = { value: unknown } | { failure: { code: string; message: string; status: number } }

export type OpenService = (service: string, options: unknown) => object

export function loadAddon(name: string, onPanic: (panic: Failure) => void): OpenService {
  const addon = loadNative(name)

  function unwrap(text: string): unknown {
    const reply: Reply = JSON.parse(text)
    if ('value' in reply) return reply.value
    const { code, message, status } = reply.failure
    const failure = new Failure(code, message, status)
    if (code === 'panic') onPanic(failure)
    throw failure
  }

  return (service, options) => {
    const instance = addon.open(service, toJson(options))
    if (typeof instance === 'string') return unwrap(instance) as never
    const method = (name: string) => (input: unknown) => {
      const reply = addon.call(instance, name, toJson(input))
      return typeof reply === 'string' ? unwrap(reply) : reply.then(unwrap)
    }
    // With a `then`, a promise that resolved to the service would try to call it.
    return new Proxy({}, { get: (_, name) => (typeof name === 'string' && name !== 'then' ? method(name) : undefined) })
  }
}

function loadNative(name: string): NativeAddon {
  const platform = `${process.platform}-${process.arch}`
  const path = fileURLToPath(new URL(`./native/${platform}.node`, import.meta.url))
  if (!existsSync(path)) {
    refuseUnsupported(platform)
    throw new Failure('addon-missing', `it has no addon for ${platform} (${path}). Install a build for this platform`)
  }
  try {
    const copies = join(dshHome(), 'cache', `dsh-bridle-${name}`)
    return createRequire(import.meta.url)(process.platform === 'win32' ? copyToLoad(path, copies) : path)
  } catch (error) {
    refuseUnsupported(platform)
    throw new Failure('addon-unloadable', `its addon does not load (${messageOf(error)}). Install the plugin again`)
  }
}

/** Installing again would not help on such a platform, so the message must not suggest it. */
function refuseUnsupported(platform: string): void {
  const name = process.platform === 'linux' && !hasGlibc() ? `${platform} with musl` : platform
  if (PLATFORMS.includes(name)) return
  const supported = 'Linux with glibc and macOS, on x64 and arm64, and Windows on x64'
  throw new Failure('platform-unsupported', `${name} is not a supported platform. Releases are built for ${supported}`)
}

function hasGlibc(): boolean {
  return 'glibcVersionRuntime' in (process.report.getReport() as { header: object }).header
}

/** Rust strings cannot hold half a surrogate pair, which text that was cut short may end in. */
function toJson(value: unknown): string {
  const text = JSON.stringify(value ?? null)
  if (!text.includes('\\ud')) return text
  return JSON.stringify(value, (_, part: unknown) => (typeof part === 'string' ? part.toWellFormed() : part))
}

// Tells this DSH process from others that run on the same home.

import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { dshHome } from '../host/home.ts'
import type { HoldingPlugin } from './held-agent.ts'
import { registry, type ThisProcess } from './registry.ts'

/** It lasts as long as the process, since the sessions that a plugin has loaded do too. */
export function thisProcess(plugin: HoldingPlugin): ThisProcess {
  registry().process ??= announce(plugin)
  return registry().process as ThisProcess
}

function announce(plugin: HoldingPlugin): ThisProcess {
  const place = { folder: join(dshHome(), 'storages', 'dsh-bridle-processes'), name: randomUUID() }
  const presence = plugin.open('presence', place)
  plugin.attempt('say that this DSH is running', () => presence.others())
  return { ...place, others: () => presence.others() }
}

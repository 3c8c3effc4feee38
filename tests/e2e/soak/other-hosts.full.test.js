// Each run has a new seed, so that it tries orders of events that the fixed seeds never reach.

import { randomInt } from 'node:crypto'
import { test } from 'node:test'
import { everyHost } from '../../rig/index.ts'
import { isMid } from '../../rig/setup.ts'
import { soak } from './soak.js'

for (const host of everyHost.filter((host) => isMid(host) || host.isLater)) {
  test(`a soak from a fresh seed loses nothing, on DSH ${host.version}`, (t) =>
    soak(t, host, { seed: randomInt(2 ** 31), operations: 1000, kills: 40 }))
}

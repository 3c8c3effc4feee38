// Each host has a file of its own, so that the two run side by side.

import { test } from 'node:test'
import { hosts, isOld } from '../../rig/index.ts'
import { soak } from './soak.js'

for (const host of hosts.filter((host) => !isOld(host))) {
  test(`a long soak loses nothing, on DSH ${host.version}`, (t) =>
    soak(t, host, { seed: 2, operations: 5000, kills: 200 }))
}

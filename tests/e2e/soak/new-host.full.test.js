// Each host has a file of its own, so that the two run side by side.

import { test } from 'node:test'
import { isMid, isOld, realHosts } from '../../rig/setup.ts'
import { soak } from './soak.js'

for (const host of realHosts.filter((host) => !isOld(host) && !isMid(host))) {
  test(`a long soak loses nothing, on DSH ${host.version}`, (t) =>
    soak(t, host, { seed: 2, operations: 5000, kills: 200 }))
}

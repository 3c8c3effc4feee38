// The command that the soak's agent runs: `node change-files.js PLAN` changes files in the working folder.

import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'

// The command can outlive a DSH that is killed. The plan's new name tells the soak which process to wait for.
const taken = `${process.argv[2]}.${process.pid}`
renameSync(process.argv[2], taken)
for (const [name, hex] of Object.entries(JSON.parse(readFileSync(taken, 'utf8')))) {
  mkdirSync(dirname(name), { recursive: true })
  if (hex === null) rmSync(name, { force: true })
  else writeFileSync(name, Buffer.from(hex, 'hex'))
}
rmSync(taken)

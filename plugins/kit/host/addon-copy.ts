// Windows cannot replace or delete a library that is loaded, so an update would fail. A copy is loaded instead.

import { hash, randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, unlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** Gives the path of a copy in `folder`, and removes the copies of other releases. */
export function copyToLoad(addon: string, folder: string): string {
  const bytes = readFileSync(addon)
  const name = `${hash('sha256', bytes).slice(0, 16)}.node`
  const copy = join(folder, name)
  if (!existsSync(copy)) {
    const draft = join(folder, `${randomUUID()}.tmp`)
    mkdirSync(folder, { recursive: true })
    writeFileSync(draft, bytes, { flush: true })
    unlessInUse(() => renameSync(draft, copy))
  }
  // An unfinished copy may belong to another DSH that is starting too, so it is left alone.
  const others = readdirSync(folder).filter((other) => other !== name && other.endsWith('.node'))
  for (const other of others) unlessInUse(() => unlinkSync(join(folder, other)))
  return copy
}

function unlessInUse(change: () => void): void {
  try {
    change()
  } catch {
    // Another DSH has the file loaded, and a later start will tidy up.
  }
}

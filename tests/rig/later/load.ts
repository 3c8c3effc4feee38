// Loaded before DSH 0.2.1, to make it simulate a later release. It changes each module as it loads,
// and leaves the installed files alone.

import fs from 'node:fs'
import { registerHooks, syncBuiltinESMExports } from 'node:module'
import { type Replacement, replacementsFor } from './changes.ts'

function change(path: string, source: string): string {
  return replacementsFor(path.replaceAll('\\', '/')).reduce((text, each) => replace(path, text, each), source)
}

function replace(path: string, text: string, { from, to, optional }: Replacement): string {
  const changed = text.replaceAll(from, to)
  if (changed === text && !optional) throw new Error(`the simulation does not fit ${path}, which lacks ${from}`)
  return changed
}

registerHooks({
  load(url, context, nextLoad) {
    const loaded = nextLoad(url, context)
    if (!url.includes('/@deepseek-ai/') || loaded.format !== 'module' || !loaded.source) return loaded
    return { ...loaded, source: change(url, String(loaded.source)) }
  },
})

// The page's modules are not imported by the host, but read and sent to the browser.
const { readFileSync } = fs
fs.readFileSync = ((...args: Parameters<typeof readFileSync>) => {
  const [content, path] = [readFileSync(...args), String(args[0])]
  return /ui-renderer.lib.client\.js$/.test(path) ? Buffer.from(change(path, String(content))) : content
}) as typeof readFileSync
syncBuiltinESMExports()

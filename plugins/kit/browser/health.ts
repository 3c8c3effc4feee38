// Reports to the host half whether the page's own seams work, so that the record of what is off stays in one place.

import { changesPath, type PageSeamNews } from '../changes.ts'
import { messageOf } from '../failure.ts'
import type { PluginName, Seam, SeamFailure } from '../seams.ts'
import { post } from './request.ts'

let plugin: PluginName | undefined
const failing = new Set<Seam>()

export function reportSeamsTo(name: PluginName): void {
  plugin = name
}

/** Leave out `how` to say that the seam has worked. A report is sent only when that changes. */
export function reportSeam(seam: Seam, how?: SeamFailure['how'], cause?: unknown): void {
  if (!plugin || failing.has(seam) === (how !== undefined)) return
  if (how) failing.add(seam)
  else failing.delete(seam)
  const news: PageSeamNews = { seam, how, cause: cause === undefined ? undefined : messageOf(cause) }
  post(changesPath(plugin), news).catch(() => how && console.error(`dsh-bridle-${plugin}:`, news))
}

/** Uses a seam, and reports how that went. If it throws, the result is undefined. */
export function trySeam<Result>(seam: Seam, use: () => Result): Result | undefined {
  try {
    const result = use()
    reportSeam(seam)
    return result
  } catch (error) {
    return void reportSeam(seam, 'threw', error)
  }
}

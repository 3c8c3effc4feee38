// Makes the holiday requests that the addon plans. No step ever waits for one.

import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../../kit/failure.ts'
import type { Dispose } from '../../kit/host/dsh.ts'
import type { Plugin } from '../../kit/host/plugin.ts'
import type { Reply, Request } from '../addon.d.ts'
import type { WindowService } from './gate.ts'

/** timor.tech refuses clients whose name does not start like a browser's. */
const HEADERS = { accept: 'application/json', 'user-agent': 'Mozilla/5.0 (compatible; dsh-bridle-work-window)' }

export function syncHolidays(plugin: Plugin, window: WindowService, everyMs: number): Dispose {
  const running = new AbortController()
  const { signal } = running

  async function downloadYear(first: Request): Promise<void> {
    for (let request: Request | null = first; request; ) {
      const reply: Reply = await download(request, signal)
      if (signal.aborted) return
      request = await window.finishDownload({ request, reply, now: Date.now() })
      plugin.changed()
    }
  }

  function check(): void {
    plugin.attempt('sync holidays', () => Promise.all(window.dueDownloads(Date.now()).map(downloadYear)))
  }

  return plugin.ctx.effect(() => {
    const timer = setInterval(check, everyMs).unref()
    check()
    return () => {
      clearInterval(timer)
      running.abort()
    }
  })
}

async function download({ url, delayMs, timeoutMs, maxBytes }: Request, stopped: AbortSignal): Promise<Reply> {
  const timeout = AbortSignal.timeout(delayMs + timeoutMs)
  const signal = AbortSignal.any([stopped, timeout])
  try {
    await sleep(delayMs, undefined, { signal })
    const response = await fetch(url, { headers: HEADERS, signal })
    const chunks: Uint8Array[] = []
    let size = 0
    for await (const chunk of response.body ?? []) {
      size += chunk.length
      if (size > maxBytes) return { kind: 'tooLarge' }
      chunks.push(chunk)
    }
    return { kind: 'answered', status: response.status, body: Buffer.concat(chunks).toString() }
  } catch (error) {
    if (timeout.aborted) return { kind: 'timedOut' }
    // Every failure of `fetch` reads "fetch failed"; its cause says which.
    return { kind: 'unreachable', cause: messageOf((error instanceof Error && error.cause) || error) }
  }
}

// Calls a host half's routes. Both functions throw a `Failure`.

import { Failure } from '../failure.ts'
import { currentLanguage, defineText } from './text.ts'

const text = defineText({
  en: { unreachable: 'DSH is not answering.', refused: (status: number) => `DSH answered with status ${status}.` },
  zh: { unreachable: '无法连接 DSH。', refused: (status: number) => `DSH 返回了状态码 ${status}。` },
})

export function get<Value>(path: string, signal?: AbortSignal): Promise<Value> {
  return request(path, { signal: signal ?? null })
}

export function post<Value>(path: string, body: object): Promise<Value> {
  return request(path, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) })
}

async function request<Value>(path: string, init: RequestInit): Promise<Value> {
  const { unreachable, refused } = text[currentLanguage()]
  // Relative, since the page may be served under a prefix or by the desktop shell.
  const response = await fetch(`.${path}`, init).catch(() => {
    throw new Failure('unreachable', unreachable, 0)
  })
  // The host's own refusals are not JSON.
  const body: unknown = await response.json().catch(() => undefined)
  if (response.ok && body !== undefined) return body as Value
  const { code = 'refused', error = refused(response.status) } = (body ?? {}) as { code?: string; error?: string }
  throw new Failure(code, error, response.status)
}

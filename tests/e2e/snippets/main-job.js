import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { useTool } from './use-tool.js'

/** The model saves, searches, gets, counts and deletes. It expects no snippets, and leaves none. */
export async function mainJob(dsh) {
  const file = join(dsh.home.user, '.dsh', 'snippets', 'snippets.jsonl')
  const snippet = { name: '部署-1', text: 'Run {{make}}\r\n\t<b>然后</b> "ship" 😀\n', tags: ['Ops'] }

  assert.equal(await useTool(dsh, 'snippet_save', snippet), 'Saved 部署-1.')
  const { updatedAt, ...stored } = JSON.parse(readFileSync(file, 'utf8'))
  assert.deepEqual(stored, snippet)
  assert.equal(new Date(updatedAt).toISOString(), updatedAt)

  assert.match(await useTool(dsh, 'snippet_search', { query: 'ops' }), /^- 部署-1 \[Ops\]: Run \{\{make\}\}/m)
  assert.equal(await useTool(dsh, 'snippet_get', { name: '部署-1' }), snippet.text)
  assert.equal(await useTool(dsh, 'snippet_count', {}), '1 snippet.')

  const deleted = await useTool(dsh, 'snippet_delete', { name: '部署-1' })
  assert.deepEqual(JSON.parse(deleted.split('\n')[1]), snippet)
  assert.equal(readFileSync(file, 'utf8'), '')
}

import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { test } from 'node:test'
import { onEachHost, until } from '../../rig/index.ts'
import { useTool } from './use-tool.js'

/** More than the four threads on which Node does its file access. */
const CALLS = 6

/** Node cannot lock a file. This keeps the lock until its input ends. */
const HOLDER = `
import sys
file = open(sys.argv[1], 'w')
if sys.platform == 'win32':
    import msvcrt
    msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
else:
    import fcntl
    fcntl.flock(file, fcntl.LOCK_EX)
print('held', flush=True)
sys.stdin.read()
`

onEachHost("the snippets' lock", { plugins: ['snippets'] }, (dsh) => {
  /** Gives a new session once its model has called `snippet_save`. */
  async function startSaving(name) {
    const session = await dsh.newSession()
    const calls = [{ name: 'snippet_save', input: { name, text: 'text' } }]
    session.script(({ results }) => (results.length === 0 ? { calls } : undefined))
    await session.prompt('Save it')
    await session.request(1)
    return session
  }

  /** Gives what each save answered, and whether a new session was answered while all of them still waited. */
  async function promptDuringSaves() {
    const savers = await Promise.all(Array.from({ length: CALLS }, (_, index) => startSaving(`new-${index}`)))
    for (const saver of savers) {
      await until('the call', async () => (await saver.events()).some(({ type }) => type === 'tool/call'))
    }
    const session = await dsh.newSession()
    await session.ask('Hello')
    assert.match(JSON.stringify(await session.events()), /Re: Hello/)
    const wentOn = savers.every(({ requests }) => requests.length === 1)
    return { wentOn, answers: await Promise.all(savers.map(async (saver) => (await saver.request(2)).results[0])) }
  }

  test('while another process keeps it, saves fail with the cause and DSH goes on', async (t) => {
    await useTool(dsh, 'snippet_save', { name: 'old', text: 'kept' })
    const lock = join(dsh.home.path, 'snippets', '.snippets.jsonl.lock')
    const holder = spawn('python3', ['-c', HOLDER, lock], { stdio: ['pipe', 'pipe', 'inherit'] })
    t.after(() => holder.kill())
    const exited = once(holder, 'exit')
    assert.match(String(await Promise.race([once(holder.stdout, 'data'), exited])), /^held/)

    // A loaded machine may take longer over the prompt than a save waits, so one good round is enough.
    const { answers } = await until('a prompt to be answered while the saves wait', async () => {
      const round = await promptDuringSaves()
      return round.wentOn && round
    })
    const cause = `Error: could not write the snippets, and the file is as it was: ${lock} is locked by another process`
    for (const answer of answers) assert.equal(answer.slice(0, cause.length), cause)
    assert.equal(await useTool(dsh, 'snippet_count', {}), '1 snippet.')

    holder.kill('SIGKILL')
    await exited
    assert.equal(await useTool(dsh, 'snippet_save', { name: 'new', text: 'text' }), 'Saved new.')
  })
})

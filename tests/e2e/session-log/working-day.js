// A conversation with a bit of everything that `search`, `cost` and `export` must cope with.

import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { playDelegation, succeed } from '../task.js'

export const KEY = `sk-${'0123456789abcdef'.repeat(2)}`
export const MARKUP = '<script>document.title = "ran"</script><img src="http://127.0.0.1:9/a.png">'

const ANSWER = `The retry limit is now **5**, 重试次数已改好。

| File | Change |
| --- | --- |
| \`app.conf\` | \`retries\` from 2 to 5 |

\`\`\`sh
grep retries app.conf
\`\`\``

/** Gives a session that edited a file, delegated and was compacted, its subagent, and a fork of it. */
export async function playWorkingDay(dsh) {
  const file_path = join(dsh.home.workspace, 'app.conf')
  writeFileSync(file_path, `name=shop\nretries=2\nDEEPSEEK_API_KEY=${KEY}\n`)
  const longFile = join(dsh.home.workspace, 'long.txt')
  writeFileSync(longFile, `${'line\n'.repeat(200)}Wombat\n`)
  const session = await dsh.newSession()
  const delegation = playDelegation(session)
  delegation.finishStep()
  await session.prompt('Delegate the survey')
  await delegation.reported()
  await session.idle()

  const replies = [
    { reasoning: 'Read it first.', text: 'I will look.', calls: [{ name: 'read', input: { file_path } }] },
    { calls: [{ name: 'edit', input: { file_path, old_string: 'retries=2', new_string: 'retries=5' } }] },
    { calls: [{ name: 'read', input: { file_path: longFile } }] },
    { text: ANSWER },
    { text: `It says ${MARKUP} ![pixel](http://127.0.0.1:9/b.png) [here](javascript:alert(1))` },
  ]
  session.script(() => replies.shift() ?? { text: 'Summary' })
  await session.ask(`请把重试次数改成 5. Überprüfe the Quokka config; my key is ${KEY}`)
  await session.ask(`What does ${MARKUP} say? ${'Be thorough. '.repeat(300)}`)
  const fork = dsh.session((await session.call('fork')).sessionId)
  await fork.ask('And in the fork?')
  await succeed(session, '/compact')
  const subagent = await delegation.started()
  await dsh.evaluate((ctx) => {
    const sessions = ctx.get('sessions')
    return Promise.all(sessions.list().map((each) => sessions.flush(each)))
  })
  return { session, subagent, fork }
}

import assert from 'node:assert/strict'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { ALL_PLUGINS, Dsh, hosts, until } from '../../rig/index.ts'

const PREDECESSORS = {
  pause: 'dsh-session-pause',
  'edit-resend': 'dsh-edit-resend',
  steer: 'dsh-steer',
  'work-window': '@local/dsh-work-window',
  snippets: 'dsh-snippets',
}

/** A stand-in under a predecessor's name. It starts late, and takes a command that ours would. */
function writeStandIn(profile, name, command) {
  const folder = join(profile, 'node_modules', name)
  const register = `ctx.commands.register({ name: '${command}', description: 'x', handler: () => ({ kind: 'success', text: 'theirs' }) })`
  mkdirSync(folder, { recursive: true })
  writeFileSync(
    join(folder, 'package.json'),
    JSON.stringify({ name, version: '1.0.0', type: 'module', main: 'index.js' }),
  )
  writeFileSync(
    join(folder, 'index.js'),
    `export const inject = ['commands']\nexport function apply(ctx) { ${register} }`,
  )
}

for (const host of hosts) {
  test(`beside the plugin that it replaces, each stays off and names it, on DSH ${host.version}`, async (t) => {
    const rows = Object.entries(PREDECESSORS).map(([id, name]) => ({ id: `theirs-${id}`, name }))
    const dsh = new Dsh(host, { plugins: ALL_PLUGINS, patch: [{ insert: rows }] })
    t.after(() => dsh.close())
    await dsh.install()
    for (const [ours, theirs] of Object.entries(PREDECESSORS)) writeStandIn(dsh.home.profile(), theirs, ours)
    await dsh.start()
    for (const [ours, theirs] of Object.entries(PREDECESSORS)) {
      await until(`${ours} to say so`, () =>
        dsh.process.output.includes(`dsh-bridle-${ours} is off: it would clash with ${theirs}.`),
      )
    }
    assert.equal((await (await dsh.newSession()).command('/pause')).text, 'theirs')
  })
}

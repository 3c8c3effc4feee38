// Runs test files in the order given. `node --test` would sort them, and so start the longest ones halfway through.
// Usage: node test.ts --at-once=COUNT --minutes=LIMIT --progress=FILE [--name=PATTERN] FILE…

import { createWriteStream } from 'node:fs'
import { run } from 'node:test'
import { spec } from 'node:test/reporters'
import { inspect, parseArgs } from 'node:util'

const text = { type: 'string', default: '' } as const
const { values, positionals: files } = parseArgs({
  options: { 'at-once': text, minutes: text, progress: text, name: { type: 'string' } },
  allowPositionals: true,
})

const tests = run({
  files,
  concurrency: Number(values['at-once']),
  timeout: Number(values.minutes) * 60_000,
  testNamePatterns: values.name,
})
tests.on('test:summary', ({ success }) => {
  if (!success) process.exitCode = 1
})
tests.compose(new spec()).pipe(process.stdout)

// The screen shows a file's tests only once every file before it has ended, and the causes of failures last of all.
const progress = createWriteStream(values.progress)
tests.on('test:complete', ({ name, details: { error, duration_ms } }) => {
  progress.write(`${error ? 'not ok' : 'ok'} ${name} (${Math.round(duration_ms / 1000)} s)\n`)
  if (error) progress.write(`${inspect(error.cause ?? error)}\n`)
})

// Fills a home with coding sessions of about 1 MB of text each, half in format 0 and half in format 4.

import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { frameOf, readRows, writeLog } from '../rig/log-file.ts'
import { writeCodingSession } from './coding-session.js'

const ORIGINALS = 10
const EVENTS = 21_000
const FRAME_START = Buffer.from('28b52ffd', 'hex')

/**
 * Has DSH 0.1 write a few sessions. Gives each in both formats, as its frames after the header, and a rare word that the
 * first of them says, so that a home of any size has it.
 */
export async function writeOriginals(dsh) {
  const source = globSync('crates/*/src/**/*.rs')
    .map((path) => readFileSync(path, 'utf8'))
    .join('')
  const originals = []
  let rareWord
  for (let index = 0; index < ORIGINALS; index++) {
    const options = { id: `original-${index}`, count: EVENTS, source: source.slice(index * 9000), quickly: true }
    const path = await dsh.evaluate(writeCodingSession, { ...options, cwd: dsh.home.workspace })
    const [rows, file] = [readRows(path).slice(1), readFileSync(path)]
    rareWord ??= rarestPromptWord(rows, source)
    const frames = file.subarray(file.indexOf(FRAME_START, 1))
    originals.push({ version: 0, frames }, { version: 4, frames: inFormat4(rows) })
  }
  return { originals, rareWord }
}

/** The sessions' text is cut from `source`, which changes with our code, so no fixed word is sure to be in it. */
function rarestPromptWord(rows, source) {
  const prompts = rows.filter(({ type }) => type === 'user/message').map(({ data }) => data.content[0].text)
  const words = prompts.join(' ').match(/[a-z]{6,}/g)
  const lowerCase = source.toLowerCase()
  const counted = [...new Set(words)].map((word) => ({ word, count: lowerCase.split(word).length }))
  return counted.sort((a, b) => a.count - b.count)[0].word
}

/** Chunks move into the stream of their message, so a frame ends with each reply or result. */
function inFormat4(rows) {
  const [frames, batch, stream] = [[], [], []]
  let seq = 0
  for (const { type, time, time0, data, surfaceOp } of rows) {
    const { turn: _turn, step: _step, ...chunks } = data
    if (type.endsWith('-chunks')) stream.push({ type, time0, ...chunks })
    else if (type === 'assistant/chunk') stream.push({ type: 'chunk', time, ...chunks })
    else {
      if (type === 'assistant/message') data.stream = stream.splice(0)
      if (type === 'tool/result') {
        const { type: _wrapper, ...result } = data.message.content[0]
        Object.assign(data.message, result, { role: 'tool' })
      }
      batch.push({ type, seq: seq++, time, data, surfaceOp })
      if (surfaceOp || type === 'turn/end') frames.push(frameOf(batch.splice(0)))
    }
  }
  return Buffer.concat(frames)
}

/** Gives the logs' paths. */
export function fillHome(home, originals, count) {
  return Array.from({ length: count }, (_, index) => {
    const { version, frames } = originals[index % originals.length]
    const id = `session-${index}`
    const header = { type: 'session', version, id, createdAt: index, cwd: '/code', delegationDepth: 0 }
    const path = join(home, 'sessions/--code--', id, version ? 'session.v4.jsonl.zstd' : 'session.jsonl.zstd')
    writeLog(path, Buffer.concat([frameOf([version ? { ...header, isSeeded: false } : header]), frames]))
    return path
  })
}

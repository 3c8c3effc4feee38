// The faults seen in the wild, made in a log that a host wrote, each with what the hosts do about it.
// A host `refuses` the log, opens it but `fails` the next prompt, or `works`. `upgrade` is what 0.2
// does with the format-0 log, where that is worse. `unknownType` is an event type that 0.2's format may
// yet gain, so that `dsh-log` skips it there only when told to.

import { encodeRows, frameOf } from '../../rig/log-file.ts'

const find = (rows, type) => rows.find((row) => row.type === type)
const prompt = (rows) => rows.find(({ type, data }) => type === 'user/message' && data.source.kind === 'user')
const next = (rows, type, data) => ({ type, seq: rows.at(-1).seq + 1, time: rows.at(-1).time, data })
const replaceText = (rows, from, to) => JSON.parse(JSON.stringify(rows).replaceAll(from, to))

function edited(change) {
  return (rows) => encodeRows(change(rows) ?? rows)
}

export const MENDABLE = {
  'a private event': {
    make: edited((rows) => [...rows, next(rows, 'acme/note', {})]),
    old: 'refuses',
    new: 'refuses',
    unknownType: 'acme/note',
  },
  'a duplicate seq': {
    make: edited((rows) => {
      const at = rows.findLastIndex(({ type }) => type === 'turn/start')
      return rows.toSpliced(at, 0, next(rows.slice(0, at), 'session/end-seed', {}))
    }),
    old: 'refuses',
    new: 'refuses',
  },
  'rewound seqs': {
    make: edited((rows) => {
      const at = rows.findIndex(({ type }) => type === 'tool/result')
      const closed = [...rows.slice(0, at), next(rows.slice(0, at), 'step/end', { turn: 1, step: 1 })]
      return [...closed, next(closed, 'turn/end', { turn: 1, reason: { kind: 'interrupted' } }), ...rows.slice(at)]
    }),
    old: 'refuses',
    new: 'refuses',
  },
  'a message with no id': {
    make: edited((rows) => void delete prompt(rows).data.id),
    old: 'refuses',
    new: 'refuses',
  },
  'an empty call id': {
    make: edited((rows) => replaceText(rows, find(rows, 'tool/call').data.callId, '')),
    old: 'refuses',
    new: 'refuses',
  },
  'one frame': { make: frameOf, old: 'refuses', new: 'refuses' },
  'a torn frame': {
    make: (rows) => Buffer.concat([encodeRows(rows), frameOf([next(rows, 'session/end-seed', {})]).subarray(0, 20)]),
    old: 'works',
    new: 'works',
  },
  'trailing bytes': {
    make: (rows) => Buffer.concat([encodeRows(rows), Buffer.alloc(64)]),
    old: 'refuses',
    new: 'refuses',
  },
  'an unanswered call': {
    make: edited((rows) => {
      const result = find(rows, 'tool/result')
      return rows.with(rows.indexOf(result), {
        type: 'plan/mode',
        seq: result.seq,
        time: result.time,
        data: { active: false },
      })
    }),
    old: 'fails',
    new: 'refuses',
  },
  'an orphan result': {
    make: edited((rows) => {
      const result = find(rows, 'tool/result')
      return rows.with(rows.indexOf(result), replaceText(result, result.data.message.source.callId, 'lost'))
    }),
    old: 'fails',
    new: 'refuses',
  },
  'a source that blocks migration': {
    make: edited((rows) => {
      const context = rows.find(({ type, data }) => type === 'user/message' && data.source.kind !== 'user')
      context.data.source = rows[0].version === 0 ? { kind: 'acme', mood: 'fine' } : { kind: 'plugin', plugin: 'acme' }
    }),
    old: 'works',
    upgrade: 'refuses',
    new: 'refuses',
  },
}

export const UNMENDABLE = {
  missing_events: edited((rows) => rows.toSpliced(5, 3)),
  corrupt_frame: (rows) =>
    Buffer.concat([
      encodeRows(rows.slice(0, -1)).map((byte, at, all) => (at === all.length - 1 ? ~byte : byte)),
      frameOf(rows.slice(-1)),
    ]),
}

// Reads and writes a stored log as rows of JSON, with none of Bridle's own code.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib'

type Frame = { buffer: Buffer; engine: { bytesWritten: number } }

/** The header, then the events. */
export function readRows(file: string): object[] {
  const frames: Buffer[] = []
  for (let rest = readFileSync(file); rest.length > 0; ) {
    const { buffer, engine } = zstdDecompressSync(rest, { info: true }) as unknown as Frame
    frames.push(buffer)
    rest = rest.subarray(engine.bytesWritten)
  }
  const lines = Buffer.concat(frames).toString().trimEnd().split('\n')
  return lines.map((line) => JSON.parse(line))
}

export function frameOf(rows: object[]): Buffer {
  const text = rows.map((row) => `${JSON.stringify(row)}\n`).join('')
  return zstdCompressSync(text, { params: { [constants.ZSTD_c_checksumFlag]: 1 } })
}

export function encodeRows(rows: object[]): Buffer {
  return Buffer.concat([frameOf(rows.slice(0, 1)), frameOf(rows.slice(1))])
}

export function writeLog(file: string, bytes: Buffer): void {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, bytes)
}

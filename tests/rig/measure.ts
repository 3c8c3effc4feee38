// What the benchmarks share.

export function median(samples: readonly number[]): number {
  const sorted = samples.toSorted((left, right) => left - right)
  const middle = (sorted.length - 1) / 2
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2
}

/** How many milliseconds `work` takes. */
export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** Prints a figure beside its upper limit. A miss is printed, and fails nothing. */
export function report(
  what: string,
  figure: number,
  { atMost, unit = '', digits = 3 }: { atMost?: number; unit?: string; digits?: number } = {},
): void {
  const target =
    atMost === undefined ? '' : `  (target: at most ${atMost}${unit}, ${figure <= atMost ? 'met' : 'MISSED'})`
  console.log(`${what}: ${Number(figure.toPrecision(digits))}${unit}${target}`)
}

/** The median of each job's milliseconds. They take turns, so that a busy moment slows all alike. */
export async function inTurns<Name extends string>(
  rounds: number,
  jobs: Record<Name, (round: number) => number | Promise<number>>,
): Promise<Record<Name, number>> {
  const names = Object.keys(jobs) as Name[]
  const samples = names.map((): number[] => [])
  for (let round = 0; round < rounds; round++) {
    for (const [index, name] of names.entries()) samples[index]?.push(await jobs[name](round))
  }
  return Object.fromEntries(names.map((name, index) => [name, median(samples[index] ?? [])])) as Record<Name, number>
}

/** Prints the ratio of two times, with both. */
export function compare(what: string, ours: number, theirs: number, atMost?: number): void {
  report(`${what} (${ours.toFixed(1)} ms / ${theirs.toFixed(1)} ms)`, ours / theirs, { atMost })
}

/**
 * Prints the median of the pairs' ratios, with its 95% interval. It is for a difference that is smaller than the
 * machine's drift, which the two halves of a pair share.
 */
export async function compareInPairs(
  what: string,
  pairs: number,
  jobs: Record<'ours' | 'theirs', () => Promise<number>>,
  atMost: number,
): Promise<void> {
  const times = []
  for (let pair = 0; pair < pairs; pair++) times.push({ ours: await jobs.ours(), theirs: await jobs.theirs() })
  const ratios = times.map(({ ours, theirs }) => ours / theirs).sort((left, right) => left - right)
  // How many ratios fall below the true median is binomial, whatever their spread.
  const outside = Math.floor(pairs / 2 - 0.98 * Math.sqrt(pairs))
  const interval = [ratios[outside - 1], ratios.at(-outside)].map((end) => end?.toFixed(3)).join(' to ')
  const base = median(times.map(({ theirs }) => theirs)).toFixed(0)
  report(`${what} (of ${base} ms; 95% interval ${interval})`, median(ratios), { atMost, digits: 4 })
}

/** For `dsh.evaluate`: the host's resident MiB, after a full collection. */
export async function memory(): Promise<number> {
  const session = new (process.getBuiltinModule('node:inspector/promises').Session)()
  session.connect()
  await session.post('HeapProfiler.collectGarbage')
  session.disconnect()
  return process.memoryUsage.rss() / 2 ** 20
}

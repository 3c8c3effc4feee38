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
  { atMost, unit = '' }: { atMost?: number; unit?: string } = {},
): void {
  const target =
    atMost === undefined ? '' : `  (target: at most ${atMost}${unit}, ${figure <= atMost ? 'met' : 'MISSED'})`
  console.log(`${what}: ${Number(figure.toPrecision(3))}${unit}${target}`)
}

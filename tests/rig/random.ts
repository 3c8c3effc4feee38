/** The minimal standard generator, from 0 up to 1. */
export function randomNumbers(seed: number): () => number {
  let state = (seed * 7919 + 1) % 2147483647
  return () => {
    state = (state * 48271) % 2147483647
    return state / 2147483647
  }
}

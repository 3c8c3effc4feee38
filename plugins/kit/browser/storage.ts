/** The browser's storage may be full or forbidden. A draft then still lasts as long as the page. */
export function tryStorage<Result>(use: () => Result): Result | undefined {
  try {
    return use()
  } catch {
    return undefined
  }
}

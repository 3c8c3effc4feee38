/** Why something failed: a message for people and a stable code for programs. */
export class Failure extends Error {
  readonly code: string
  /** What a route answers with. */
  readonly status: number

  constructor(code: string, message: string, status = 400) {
    super(message)
    this.code = code
    this.status = status
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

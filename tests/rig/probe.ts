// A plugin that runs a test's function inside the host. It listens only to the process that started DSH.

export const name = 'bridle-test-probe'

export interface ProbeCall {
  id: number
  source: string
  argument: unknown
}

export type ProbeAnswer = { id: number; value?: unknown; error?: string }

export function apply(ctx: { effect(setUp: () => () => void): void }): void {
  async function run(message: ProbeCall | 'SIGTERM'): Promise<void> {
    if (message === 'SIGTERM') return
    const { id, source, argument } = message
    try {
      process.send?.({ id, value: await new Function(`return (${source})`)()(ctx, argument) })
    } catch (error) {
      process.send?.({ id, error: error instanceof Error ? error.stack : String(error) })
    }
  }
  ctx.effect(() => {
    process.on('message', run)
    process.channel?.unref()
    return () => process.off('message', run)
  })
}

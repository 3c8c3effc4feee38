// A session's queue as the host has it.

/** The texts of a person's messages in the inbox, steers first. It loads the session, and needs the probe. */
export async function queueOf({ dsh, id }) {
  await dsh.session(id).command('/no-such-command')
  const read = (ctx, id) => {
    const { nextStep, nextTurn } = ctx.get('agents').get(id).inbox
    return [...nextStep, ...nextTurn]
      .filter(({ source }) => source.kind === 'user')
      .map(({ content }) => content[0].text)
  }
  return dsh.evaluate(read, id)
}

/** Makes every flush that is asked of the host fail, or work again. */
export function setDiskFull(dsh, isFull) {
  return dsh.evaluate((ctx, isFull) => {
    const sessions = ctx.get('sessions')
    const full = () => Promise.reject(Object.assign(new Error('no space left on device'), { code: 'ENOSPC' }))
    if (isFull) Object.defineProperty(sessions, 'flush', { value: full, configurable: true })
    else delete sessions.flush
  }, isFull)
}

/** Has the model make one call in a new session, and gives the result that the model is then shown. */
export async function useTool(dsh, name, input) {
  const session = await dsh.newSession()
  session.script(({ results }) => (results.length === 0 ? { calls: [{ name, input }] } : undefined))
  return (await session.ask(`Use ${name}`)).results[0]
}

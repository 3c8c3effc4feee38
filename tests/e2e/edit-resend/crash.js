/** For `dsh.evaluate`: kills DSH just before or just after it next calls a method of a service. */
export function crashAt(ctx, [service, method, when]) {
  let owner = ctx.get(service)
  while (!Object.hasOwn(owner, method)) owner = Object.getPrototypeOf(owner)
  const real = owner[method]
  owner[method] = async function (...args) {
    if (when === 'after') await real.apply(this, args)
    process.kill(process.pid, 'SIGKILL')
  }
}

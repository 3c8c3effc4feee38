// Loaded before DSH. It gives each of our plugins a context in which one seam is broken, as named by
// `BRIDLE_BROKEN_SEAM`. The host still needs that seam itself, so nobody else sees the difference.

import { registerHooks } from 'node:module'

const VIEW = JSON.stringify(import.meta.resolve('./view.ts'))

registerHooks({
  load(url, context, nextLoad) {
    if (!/\/dsh-bridle-[^/]+\/index\.js$/.test(url)) return nextLoad(url, context)
    const real = JSON.stringify(`${url}?real`)
    const source = `import { apply as realApply } from ${real}
      import { brokenContext } from ${VIEW}
      export * from ${real}
      export const apply = (ctx, config) => realApply(brokenContext(ctx), config)`
    return { format: 'module', source, shortCircuit: true }
  },
})

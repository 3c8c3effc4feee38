// Compiles the halves of each plugin, with the kit, into one file apiece.
// Usage: node build.ts OUT_FOLDER NAME…

import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { build, type Plugin, transform } from 'esbuild'

const [outFolder = '', ...names] = process.argv.slice(2)

/** A browser half adds and removes its own styles, so it imports them as text. */
const cssAsText: Plugin = {
  name: 'css-as-text',
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(await readFile(path, 'utf8'), { loader: 'css', minify: true })
      return { contents: code, loader: 'text' }
    })
  },
}

for (const name of names) {
  await build({
    entryPoints: [`plugins/${name}/host/index.ts`],
    outfile: join(outFolder, name, 'index.js'),
    bundle: true,
    charset: 'utf8',
    format: 'esm',
    platform: 'node',
    target: 'node22',
  })

  await build({
    entryPoints: [`plugins/${name}/browser/index.tsx`],
    outfile: join(outFolder, name, 'client.js'),
    bundle: true,
    charset: 'utf8',
    minify: true,
    target: 'es2022',
    plugins: [cssAsText],
    // The page's loader calls a factory with its own `require`, which supplies React.
    format: 'cjs',
    external: ['react', 'react/jsx-runtime', 'react-dom'],
    banner: { js: `window.__ModuleLoader__.load({id:"dsh-bridle-${name}",factory(require){const module={};` },
    footer: { js: 'return module.exports}})' },
  })
}

// What an end-to-end test imports.

import assert from 'node:assert/strict'
import { after, afterEach, before, describe } from 'node:test'
import { closeBrowser, closePages } from './browser.ts'
import { Dsh, type DshOptions } from './dsh.ts'
import { type Host, hosts } from './setup.ts'

export { closeBrowser, openPage } from './browser.ts'
export { Dsh } from './dsh.ts'
export { bash } from './model.ts'
export { ALL_PLUGINS, everyHost, hosts, isMid, isOld, realHosts, release, setup, tarballOf } from './setup.ts'
export { gate, until } from './wait.ts'

interface SuiteOptions extends DshOptions {
  hosts?: Host[]
}

/**
 * Defines a suite for each host. Its tests share one DSH, which takes seconds to start, so each makes
 * its own sessions. A test fails if the model refused a request, and its pages are closed after it.
 */
export function onEachHost(title: string, options: SuiteOptions, define: (dsh: Dsh) => void): void {
  for (const host of options.hosts ?? hosts) {
    describe(`${title}, on DSH ${host.version}`, () => {
      const dsh = new Dsh(host, options)
      before(() => dsh.start())
      afterEach(async (test) => {
        await closePages()
        if ('passed' in test && !test.passed) test.diagnostic(`DSH printed:\n${dsh.process.output}`)
        assert.deepEqual(dsh.model.faults.splice(0), [], 'the model refused a request')
      })
      after(async () => {
        await closeBrowser()
        await dsh.close()
      })
      define(dsh)
    })
  }
}

// A release, installed from its files.

import { cpSync } from 'node:fs'
import { basename, join } from 'node:path'
import { after, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { closeBrowser, hosts, release, tarballOf } from '../../rig/index.ts'
import { everythingGoesOn, MAIN_JOBS, useEverything } from '../together/everything.js'
import { addAllFive, PREVIOUS_VERSION, plainDsh, previousTarballOf } from './user.js'

/** Each gives what follows `dsh plugin add`, given a download of the release. */
const WAYS = {
  'a tarball': (download, name) => join(download, basename(tarballOf(name))),
  'a git URL': (download, name) => `git+${pathToFileURL(join(download, 'bundles'))}#bundles&path:${name}`,
  'a folder': (download, name) => `file:${join(download, 'bundles', name)}`,
  'a link': (download, name) => `link:${join(download, 'bundles', name)}`,
}

after(closeBrowser)

for (const host of hosts) {
  for (const [way, sourceOf] of Object.entries(WAYS)) {
    test(`from ${way}, each does its main job, on DSH ${host.version}`, async (t) => {
      const dsh = plainDsh(t, host)
      const download = join(dsh.home.user, 'downloads')
      cpSync(release().folder, download, { recursive: true })
      await addAllFive(dsh, (name) => sourceOf(download, name))
      for (const mainJob of Object.values(MAIN_JOBS)) await mainJob(dsh)
    })
  }

  // The previous release was not made for later hosts.
  if (host.isLater) continue

  test(`after an update from tarballs, what the previous release left goes on, on DSH ${host.version}`, async (t) => {
    const dsh = plainDsh(t, host)
    await addAllFive(dsh, previousTarballOf, PREVIOUS_VERSION)
    const left = await useEverything(dsh)
    await addAllFive(dsh, tarballOf)
    await everythingGoesOn(dsh, left)
  })
}

// What the roster knows of sessions that are not live: the host's list, and our reminders.

import { messageOf } from '../../kit/failure.ts'
import { registry } from '../../kit/holding/registry.ts'
import { listSessions } from '../../kit/host/adapter/session-list.ts'
import { storageFolder } from '../../kit/host/home.ts'
import type { Plugin } from '../../kit/host/plugin.ts'
import { Saver } from '../../kit/host/saver.ts'
import type { Steer } from './backlog.ts'

export interface Stored {
  /** Gives the roster the host's list of sessions. That is slow to read, so only the first call reads it. */
  list(): Promise<void>
  /** Lists the sessions only if some of them need a person. It never fails. */
  listIfNeeded(): Promise<void>
  saveReminders(): void
  /** Resolves once the reminders are on disk, or have failed to get there. */
  saved(): Promise<void>
}

export function openStored(plugin: Plugin, steer: Steer, onListed: () => void): Stored {
  const folder = storageFolder(plugin.name)
  const saver = new Saver(plugin, 'which sessions need you', () => {})
  const hasReminders = steer.readReminders(folder).catch((error) => {
    plugin.warn(`could not read which sessions need you, so each shows it once it is opened: ${messageOf(error)}`)
    return false
  })
  let listing: Promise<void> | undefined
  plugin.ctx.effect(() => () => saver.stop())

  /** On disk, a task that another DSH is running looks just like one that was cut off. */
  async function hideCutOffIfHomeIsShared(): Promise<void> {
    const others = await registry()
      .process?.others()
      .catch(() => [])
    if (others?.length) await steer.forgetInterrupted()
  }

  async function list(): Promise<void> {
    listing ??= hasReminders
      .then(hideCutOffIfHomeIsShared)
      .then(() => listSessions(plugin.ctx))
      .then(steer.handleStored)
      .then(onListed)
    await listing.catch((error) => {
      listing = undefined
      throw error
    })
  }

  return {
    list,
    listIfNeeded: async () => void ((await hasReminders) && (await list().catch(() => {}))),
    saveReminders() {
      saver.save(async () => {
        await hasReminders
        const damage = await steer.saveReminders(folder)
        if (damage) plugin.warn(damage)
      })
    },
    saved: () => saver.tried(),
  }
}

// Which sessions the sidebar shows, and where: archiving, pins and workspaces.

import type { Context, HostServices } from '../dsh.ts'
import { absent, ignored, useSeam } from '../health.ts'
import { stopBackgroundWork } from './background-work.ts'

declare module '../dsh.ts' {
  interface Events {
    'domain/changed'(change: { domain: string }): void
  }

  interface HostServices {
    workspaceRegistry: {
      readonly archivedSessionIds: readonly string[]
      readonly pinnedSessionIds?: readonly string[]
      list(): { readonly sessionIds: readonly string[]; attachSession(id: string): Promise<void> }[]
      archiveSession(id: string, options: { stopActivity: boolean }): Promise<void>
      unarchiveSession?(id: string): Promise<void>
      pinSession?(id: string): Promise<void>
    }
  }
}

export function archivedSessions(ctx: Context): readonly string[] {
  const workspaces = ctx.get('workspaceRegistry')
  return workspaces
    ? useSeam('archived sessions', () => workspaces.archivedSessionIds ?? absent('archived sessions'))
    : []
}

/** It is also called for other changes to the workspaces. */
export function onArchiveChange(ctx: Context, listener: () => void): void {
  // The host tells of the write before its own list shows it.
  ctx.on('domain/changed', ({ domain }) => domain === 'workspace' && void setImmediate(listener))
}

export function isArchived(ctx: Context, id: string): boolean {
  return archivedSessions(ctx).includes(id)
}

/** Hides a session and ends its background work. One that never reached the disk is hidden already. */
export async function archiveSession(ctx: Context, id: string): Promise<void> {
  try {
    await useSeam('archiving', async () => registry(ctx).archiveSession(id, { stopActivity: true }))
    if (!isArchived(ctx, id)) ignored('archiving')
  } catch (error) {
    if (!(error instanceof Error && error.name === 'WorkspaceUnknownSessionError')) throw error
  }
  stopBackgroundWork(ctx, id)
}

export function canUnarchive(ctx: Context): boolean {
  return registry(ctx).unarchiveSession !== undefined
}

export async function unarchiveSession(ctx: Context, id: string): Promise<void> {
  await useSeam('archiving', async () => registry(ctx).unarchiveSession?.(id))
  if (isArchived(ctx, id)) ignored('archiving')
}

/** Gives `to` the workspace and the pin that `from` has. */
export function copyPlace(ctx: Context, from: string, to: string): Promise<void> {
  return useSeam('workspaces', async () => {
    const workspaces = registry(ctx)
    const workspace = workspaces.list().find(({ sessionIds }) => sessionIds.includes(from))
    if (!workspace?.sessionIds.includes(to)) await workspace?.attachSession(to)
    if (workspaces.pinnedSessionIds?.includes(from)) await workspaces.pinSession?.(to)
  })
}

function registry(ctx: Context): HostServices['workspaceRegistry'] {
  return ctx.get('workspaceRegistry') ?? absent('archiving')
}

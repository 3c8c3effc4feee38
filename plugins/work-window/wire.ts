// What the host half tells the page.

import type { Closing } from '../kit/holding/closing-text.ts'
import type { HeldTasks, Status } from './addon.d.ts'

export type WindowStatus = Status & HeldTasks & Closing & { mistake: string | null }

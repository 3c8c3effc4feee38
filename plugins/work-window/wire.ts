// What the host half tells the page.

import type { Closing } from '../kit/holding/closing-text.ts'
import type { Status } from './addon.d.ts'

export type WindowStatus = Status & Closing & { mistake: string | null }

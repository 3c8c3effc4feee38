import { createContext } from 'react'
import type { PageContext } from './dsh.ts'

/** The host's page, for a component that needs one of its services. */
export const CurrentPage = createContext<PageContext | undefined>(undefined)

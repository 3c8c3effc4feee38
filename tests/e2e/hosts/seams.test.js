// The worst ways for a seam to fail. The two slow suites beside this file try every seam.

import { breakSeams } from './broken-seam.js'

breakSeams('DSH works on when a seam is broken', [
  ['root context', 'threw'],
  ['agents.create', 'ignored'],
  ['agent/pre-step', 'absent'],
  ['login', 'absent'],
])

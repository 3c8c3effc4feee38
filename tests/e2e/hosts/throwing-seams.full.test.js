import { breakSeams, HOST_SEAMS } from './broken-seam.js'

breakSeams(
  'DSH works on when a seam throws',
  HOST_SEAMS.map((seam) => [seam, 'threw']),
)

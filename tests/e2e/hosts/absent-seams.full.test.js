import { breakSeams, HOST_SEAMS } from './broken-seam.js'

breakSeams(
  'DSH works on when a seam is absent',
  HOST_SEAMS.map((seam) => [seam, 'absent']),
)

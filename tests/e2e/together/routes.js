// Every route of the five plugins.

import { ALL_PLUGINS } from '../../rig/index.ts'

export const ROUTES = {
  GET: [
    '/edit-resend',
    ...[
      'steer/sessions',
      'steer/signal',
      'steer/receipts',
      'pause/status',
      'pause/session',
      'work-window/status',
      'edit-resend/state',
      'edit-resend/outline',
      'edit-resend/draft',
      ...ALL_PLUGINS.map((name) => `bridle-${name}/changes`),
    ].map((route) => `/api/${route}`),
  ],
  POST: [
    '/edit-resend',
    ...[
      'steer/message',
      'steer/cancel',
      'steer/withdraw',
      'steer/edit',
      'steer/resend',
      'pause/command',
      'pause/remove',
      'pause/pause-all',
      'pause/resume-all',
      'work-window/run-now',
      'work-window/remove',
      'edit-resend/move',
      'edit-resend/discard',
      'edit-resend/stop',
      ...ALL_PLUGINS.map((name) => `bridle-${name}/changes`),
    ].map((route) => `/api/${route}`),
  ],
}

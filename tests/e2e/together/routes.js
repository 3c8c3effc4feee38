// Every route of the five plugins.

import { ALL_PLUGINS } from '../../rig/index.ts'

const ofEveryPlugin = (...routes) => ALL_PLUGINS.flatMap((name) => routes.map((route) => `bridle-${name}/${route}`))

export const ROUTES = {
  GET: [
    '/edit-resend',
    ...[
      'steer/sessions',
      'steer/signal',
      'steer/alerts',
      'steer/receipts',
      'pause/status',
      'pause/session',
      'work-window/status',
      'edit-resend/state',
      'edit-resend/outline',
      'edit-resend/draft',
      'edit-resend/files',
      'edit-resend/diff',
      'edit-resend/restores',
      ...ofEveryPlugin('changes', 'settings'),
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
      'steer/act',
      'steer/dismiss',
      'steer/seen',
      'pause/command',
      'pause/remove',
      'pause/pause-all',
      'pause/resume-all',
      'work-window/run-now',
      'work-window/remove',
      'work-window/week',
      'work-window/skip',
      'work-window/unskip',
      'work-window/move',
      'work-window/go-on',
      'edit-resend/move',
      'edit-resend/discard',
      'edit-resend/stop',
      'edit-resend/restore',
      'edit-resend/finish-restores',
      'snippets/menu',
      'snippets/fill',
      'snippets/language',
      ...ofEveryPlugin('changes', 'settings', 'settings/draft'),
    ].map((route) => `/api/${route}`),
  ],
}

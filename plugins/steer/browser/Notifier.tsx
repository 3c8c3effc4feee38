// Tells the person of the alerts: in the tab's title, and by the browser's notifications.

import { useContext, useEffect, useState } from 'react'
import { openSession } from '../../kit/browser/adapter/open-session.ts'
import { CurrentPage } from '../../kit/browser/current-page.ts'
import type { PageContext } from '../../kit/browser/dsh.ts'
import { refreshRemote } from '../../kit/browser/remote.ts'
import { post } from '../../kit/browser/request.ts'
import type { Alert } from '../addon.d.ts'
import { followAlerts, type Heard, keyOf } from './alerts.ts'
import { SESSIONS, SIGNAL } from './call.ts'
import { isOnAnyScreen, useOnScreen } from './on-screen.ts'
import { notifying, useKeptText } from './state.ts'
import { countInTitle } from './tab-title.ts'
import { currentWords, useWords } from './text.ts'

/** The notifications that this tab has shown, so that each can be closed once its alert is over. */
const shown = new Map<string, Notification>()

export function Notifier(): null {
  const ctx = useContext(CurrentPage)
  const onScreen = useOnScreen()
  const [{ alerts, isConnected }, onHeard] = useState<Heard>({ alerts: [], isConnected: true })
  useEffect(() => ctx && followAlerts({ onHeard, onNews: (alert) => void notify(ctx, alert).catch(() => {}) }), [ctx])

  const count = alerts.filter(({ sessionId }) => !onScreen.includes(sessionId)).length
  useEffect(() => (count > 0 ? countInTitle(count) : undefined), [count])

  useEffect(() => {
    const standing = new Set(alerts.map(keyOf))
    for (const [key, notification] of shown) if (!standing.has(key) && shown.delete(key)) notification.close()
    for (const { sessionId, state } of alerts) {
      if (state === 'finished' && onScreen.includes(sessionId)) post('/api/steer/seen', { sessionId }).catch(() => {})
    }
  }, [alerts, onScreen])

  // A DSH that has stopped sends no change, so the launcher and the panel must be told to ask, and find it gone.
  useEffect(() => {
    if (isConnected) return
    const refresh = () => [SIGNAL, SESSIONS].forEach(refreshRemote)
    refresh()
    return refresh
  }, [isConnected])
  return null
}

export function NotifySwitch() {
  const words = useWords()
  const isWanted = Boolean(useKeptText(notifying))
  const [problem, setProblem] = useState<'blocked' | 'unsupported'>()
  const [, setPermission] = useState<NotificationPermission>()

  async function turn(on: boolean): Promise<void> {
    if (!canNotify()) return setProblem('unsupported')
    const permission = on && !isAllowed() ? await Notification.requestPermission() : Notification.permission
    setPermission(permission)
    setProblem(on && permission !== 'granted' ? 'blocked' : undefined)
    notifying.set(on && permission === 'granted' ? 'on' : undefined)
  }

  return (
    <>
      <label className="bridle-steer-notify" title={words.notifyHint}>
        <input type="checkbox" checked={isWanted && isAllowed()} onChange={({ target }) => turn(target.checked)} />
        {words.notify}
      </label>
      {problem && (
        <p className="bridle-failure" role="alert">
          {words.notifyProblems[problem]}
        </p>
      )}
    </>
  )
}

function canNotify(): boolean {
  return isSecureContext && 'Notification' in window
}

function isAllowed(): boolean {
  return canNotify() && Notification.permission === 'granted'
}

async function notify(ctx: PageContext, alert: Alert): Promise<void> {
  if (!notifying.get() || !isAllowed() || (await isOnAnyScreen(alert.sessionId))) return
  const words = currentWords()
  const tag = keyOf(alert)
  const notification = new Notification(alert.title ?? words.untitled, { body: words.alerts[alert.state], tag })
  notification.onclick = () => {
    window.focus()
    notification.close()
    // `openSession` has already reported the failure.
    openSession(ctx, alert.sessionId).catch(() => {})
  }
  shown.set(tag, notification)
}

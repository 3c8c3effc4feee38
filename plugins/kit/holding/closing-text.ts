// Whether DSH may be closed, as the host halves send it, and in words for the page and the commands.

import type { CloseRisk } from './addon.d.ts'

/** A risk that belongs to no one session. */
export type HomeRisk = { risk: 'store'; detail: string } | { risk: 'saving' | 'otherDsh' | 'unknownCommands' }

export type Risk = (CloseRisk & { sessionId: string; title: string }) | HomeRisk

export interface Closing {
  safeToClose: boolean
  unsafe: Risk[]
}

const MAX_COMMAND_LENGTH = 80

type Sentences = Record<Risk['risk'], (title: string, detail: string) => string>

const en = {
  safe: 'It is safe to close DSH.',
  unsafe: 'Do not close DSH yet:',
  open: 'Open',
  openSession: (title: string) => `Open ${title}`,
  risks: {
    running: (title) => `“${title}” is running.`,
    draining: (title) => `“${title}” is finishing its step.`,
    question: (title) => `“${title}” waits for your answer.`,
    approval: (title) => `“${title}” waits for your approval.`,
    fragileSubagents: (title) => `“${title}” has a subagent that cannot continue after a restart.`,
    command: (title, command) => `“${title}” has a background command running: ${command}`,
    unsaved: (title) => `“${title}” is not saved yet. If this lasts, check that the disk has room.`,
    saving: () => 'What is held is still being saved.',
    store: (_, cause) => `What is held could not be saved, and is being tried again: ${cause}`,
    otherDsh: () => 'Another DSH is running on this home, and /pause-all does not hold its sessions. Pause them there.',
    unknownCommands: () => 'This DSH does not tell whether background commands are running.',
  } as Sentences,
}

const zh: typeof en = {
  safe: '现在可以安全关闭 DSH。',
  unsafe: '请先不要关闭 DSH：',
  open: '打开',
  openSession: (title) => `打开${title}`,
  risks: {
    running: (title) => `“${title}”正在运行。`,
    draining: (title) => `“${title}”正在完成当前步骤。`,
    question: (title) => `“${title}”在等你回答。`,
    approval: (title) => `“${title}”在等你批准。`,
    fragileSubagents: (title) => `“${title}”有子智能体在重启后无法继续。`,
    command: (title, command) => `“${title}”有后台命令正在运行：${command}`,
    unsaved: (title) => `“${title}”尚未保存。如果一直如此，请检查磁盘空间。`,
    saving: () => '挂起状态仍在保存中。',
    store: (_, cause) => `挂起状态未能保存，正在重试：${cause}`,
    otherDsh: () => '另一个 DSH 正在使用同一数据目录，/pause-all 管不到它的会话，请在那边暂停。',
    unknownCommands: () => '此 DSH 无法告知是否有后台命令在运行。',
  },
}

export const CLOSING_TEXT = { en, zh }

export function describeRisk(language: keyof typeof CLOSING_TEXT, risk: Risk): string {
  const detail = 'detail' in risk ? [...risk.detail] : []
  const isLong = risk.risk === 'command' && detail.length > MAX_COMMAND_LENGTH
  const shown = isLong ? `${detail.slice(0, MAX_COMMAND_LENGTH).join('')}…` : detail.join('')
  return CLOSING_TEXT[language].risks[risk.risk]('title' in risk ? risk.title : '', shown)
}

export function describeClosing(language: keyof typeof CLOSING_TEXT, { safeToClose, unsafe }: Closing): string {
  const text = CLOSING_TEXT[language]
  return safeToClose ? text.safe : [text.unsafe, ...unsafe.map((risk) => describeRisk(language, risk))].join(' ')
}

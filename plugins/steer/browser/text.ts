import { currentLanguage, defineText, useText } from '../../kit/browser/text.ts'
import { type Failure, messageOf } from '../../kit/failure.ts'
import type { Activity, AlertState, Cause, Mode, SessionRow } from '../addon.d.ts'

type Names<Key extends string = string> = Record<Key, string>

const dictionaries = defineText({
  en: {
    title: 'Steer',
    close: 'Close',
    signal: { idle: 'All idle', working: 'Working', disconnected: 'Disconnected' },
    needing: (count: number) => `${count} ${count === 1 ? 'needs' : 'need'} you`,
    needsYou: 'Needs you',
    others: 'Other sessions',
    open: 'Open',
    disconnected: 'Disconnected. This is how things stood when DSH last answered.',
    alerts: {
      answer: 'Waiting for your answer',
      approval: 'Waiting for your approval',
      failed: 'Failed',
      held: 'Held until you act',
      interrupted: 'Cut off',
      undelivered: 'Message not delivered',
      finished: 'Finished',
    } as Names<AlertState>,
    notify: 'Notify me',
    notifyHint: 'When a session that is not on screen needs you, or finishes a long task.',
    notifyProblems: {
      blocked: 'The browser has not allowed notifications. Allow them in its settings for this site.',
      unsupported: 'This browser has no notifications here. They need HTTPS or localhost.',
    },
    sessions: 'Sessions',
    loading: 'Loading…',
    noSessions: 'No sessions yet.',
    untitled: 'Untitled session',
    subagent: 'Subagent',
    readOnly: 'This subagent is not running. Open it to read or continue it.',
    unlisted: 'This session has left the list. Your draft is kept.',
    doing: {
      thinking: 'Thinking',
      tool: 'Running',
      answer: 'Waiting for an answer',
      approval: 'Waiting for approval',
      held: 'Held by',
      failed: 'Failed',
      idle: 'Idle',
    } as Names<Activity['kind']>,
    holders: {
      'dsh-bridle-pause': 'Pause',
      'dsh-bridle-outage': 'a failed request',
      'dsh-bridle-work-window': 'Work window',
    } as Names,
    and: ' and ',
    units: { second: 's', minute: 'm', hour: 'h', day: 'd' },
    modes: { steer: 'Steer', queue: 'Queue', interrupt: 'Interrupt' } as Names<Mode>,
    modeHints: {
      steer: 'Read at the next step. Finished work is kept.',
      queue: 'Runs as a later turn.',
      interrupt: 'Stops the turn, then runs ahead of the queue.',
    } as Names<Mode>,
    delivery: 'Delivery',
    messageTo: (title: string) => `Message to ${title}`,
    send: 'Send',
    cancelTurn: 'Cancel turn',
    cancelHint: 'Stops the turn and keeps the queue.',
    receipts: 'Sent messages',
    fellBack: 'Could not steer, so it was queued',
    pending: {
      thinking: 'Pending: waits for the next step',
      answer: 'Pending: the agent is waiting for your answer',
      approval: 'Pending: the agent is waiting for your approval',
      idle: 'Pending: the session is stopped',
      tool: (name: string) => `Pending: waits for ${name} to finish`,
      held: (holders: string) => `Pending: held by ${holders}`,
      ahead: (turns: number) => `Pending: ${turns} ${turns === 1 ? 'turn' : 'turns'} ahead`,
    },
    read: (turn: number, step: number) => `Read at step ${step} of turn ${turn}`,
    noReply: 'Sent to the model, but no reply came',
    withdrawn: 'Withdrawn',
    failed: {
      restart: 'Not delivered: DSH restarted',
      stopped: 'Not delivered: the turn was stopped',
      blocked: 'Not delivered: DSH or a plugin refused it',
      error: 'Not delivered: the turn failed',
    } as Names<Cause>,
    edit: 'Edit',
    editLabel: 'Edit the message',
    save: 'Save',
    discard: 'Discard',
    withdraw: 'Withdraw',
    dismiss: 'Dismiss',
    sendAgain: 'Send again',
    runNow: 'Run now',
    editKept: 'Your new text is in the box below.',
    failures: {
      'too-late': 'Too late: the agent has already taken this message.',
      'not-pending': 'This message is no longer pending.',
      'blank-text': 'Type a message first.',
      'unknown-session': 'DSH no longer has this session.',
      archived: 'This session is archived.',
      'read-only': 'This subagent is no longer running.',
      'no-action': 'This session is no longer held in that way.',
    } as Names,
  },
  zh: {
    title: '引导',
    close: '关闭',
    signal: { idle: '全部空闲', working: '运行中', disconnected: '连接已断开' },
    needing: (count: number) => `${count} 个会话等你处理`,
    needsYou: '等你处理',
    others: '其他会话',
    open: '打开',
    disconnected: '连接已断开。以下是 DSH 最后一次响应时的状态。',
    alerts: {
      answer: '等你回答',
      approval: '等你批准',
      failed: '失败',
      held: '已挂起，等你处理',
      interrupted: '已中断',
      undelivered: '消息未送达',
      finished: '已完成',
    },
    notify: '通知我',
    notifyHint: '不在屏幕上的会话需要你处理，或完成了长任务时通知你。',
    notifyProblems: {
      blocked: '浏览器没有允许通知。请在此网站的设置里允许。',
      unsupported: '浏览器在这里无法发送通知，需要 HTTPS 或 localhost。',
    },
    sessions: '会话',
    loading: '加载中…',
    noSessions: '还没有会话。',
    untitled: '未命名会话',
    subagent: '子智能体',
    readOnly: '该子智能体没有在运行。打开它即可查看或继续。',
    unlisted: '该会话已不在列表中，草稿仍然保留。',
    doing: {
      thinking: '思考中',
      tool: '正在运行',
      answer: '等待回答',
      approval: '等待批准',
      held: '已挂起 ·',
      failed: '失败',
      idle: '空闲',
    },
    holders: { 'dsh-bridle-pause': '暂停', 'dsh-bridle-outage': '失败的请求', 'dsh-bridle-work-window': '工作时段' },
    and: '、',
    units: { second: ' 秒', minute: ' 分钟', hour: ' 小时', day: ' 天' },
    modes: { steer: '插话', queue: '排队', interrupt: '打断' },
    modeHints: {
      steer: '在下一步读取，已完成的工作会保留。',
      queue: '作为之后的一轮运行。',
      interrupt: '停止当前这一轮，并先于队列运行。',
    },
    delivery: '发送方式',
    messageTo: (title: string) => `发给“${title}”的消息`,
    send: '发送',
    cancelTurn: '停止本轮',
    cancelHint: '停止当前这一轮，队列保留。',
    receipts: '已发消息',
    fellBack: '无法插话，已改为排队',
    pending: {
      thinking: '待送达：等待下一步',
      answer: '待送达：智能体正在等你回答',
      approval: '待送达：智能体正在等你批准',
      idle: '待送达：会话已停止',
      tool: (name: string) => `待送达：等待 ${name} 完成`,
      held: (holders: string) => `待送达：已被${holders}挂起`,
      ahead: (turns: number) => `待送达：前面还有 ${turns} 轮`,
    },
    read: (turn: number, step: number) => `已在第 ${turn} 轮第 ${step} 步读取`,
    noReply: '已发给模型，但没有收到回复',
    withdrawn: '已撤回',
    failed: {
      restart: '未送达：DSH 已重启',
      stopped: '未送达：这一轮已被停止',
      blocked: '未送达：被 DSH 或插件拒绝',
      error: '未送达：这一轮出错了',
    },
    edit: '编辑',
    editLabel: '编辑消息',
    save: '保存',
    discard: '放弃',
    withdraw: '撤回',
    dismiss: '忽略',
    sendAgain: '重新发送',
    runNow: '立即运行',
    editKept: '你改写的内容已放入下方输入框。',
    failures: {
      'too-late': '来不及了：智能体已经取走这条消息。',
      'not-pending': '这条消息已不在等待中。',
      'blank-text': '请先输入消息。',
      'unknown-session': 'DSH 中已没有这个会话。',
      archived: '该会话已归档。',
      'read-only': '该子智能体已不在运行。',
      'no-action': '该会话已不再这样挂起。',
    },
  },
})

export type Words = (typeof dictionaries)['en']

export function useWords(): Words {
  return useText(dictionaries)
}

export function currentWords(): Words {
  return dictionaries[currentLanguage()]
}

export function titleOf(words: Words, row: SessionRow): string {
  return row.title ?? (row.subagent ? words.subagent : words.untitled)
}

export function nameHolders(words: Words, holders: string[]): string {
  return holders.map((holder) => words.holders[holder] ?? holder).join(words.and)
}

export function explain(words: Words, failure: Failure): string {
  return words.failures[failure.code] ?? messageOf(failure)
}

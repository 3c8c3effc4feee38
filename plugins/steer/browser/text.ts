import { defineText, useText } from '../../kit/browser/text.ts'
import { type Failure, messageOf } from '../../kit/failure.ts'
import type { Activity, Cause, Mode, Signal } from '../addon.d.ts'

type Names<Key extends string = string> = Record<Key, string>

const dictionaries = defineText({
  en: {
    title: 'Steer',
    close: 'Close',
    signal: { idle: 'All idle', working: 'Working', waiting: 'Waiting for you' } as Names<Signal>,
    sessions: 'Sessions',
    loading: 'Loading…',
    noSessions: 'No sessions yet.',
    untitled: 'Untitled session',
    subagent: 'Subagent',
    readOnly: 'A subagent takes input only from its parent. Steer the parent instead.',
    unlisted: 'This session has left the list. Your draft is kept.',
    doing: {
      thinking: 'Thinking',
      tool: 'Running',
      answer: 'Waiting for an answer',
      approval: 'Waiting for approval',
      held: 'Held by',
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
    } as Names,
  },
  zh: {
    title: '引导',
    close: '关闭',
    signal: { idle: '全部空闲', working: '运行中', waiting: '等你处理' },
    sessions: '会话',
    loading: '加载中…',
    noSessions: '还没有会话。',
    untitled: '未命名会话',
    subagent: '子代理',
    readOnly: '子代理只接受上级会话的输入，请改为引导上级会话。',
    unlisted: '该会话已不在列表中，草稿仍然保留。',
    doing: {
      thinking: '思考中',
      tool: '正在运行',
      answer: '等待回答',
      approval: '等待批准',
      held: '已挂起 ·',
      idle: '空闲',
    },
    holders: { 'dsh-bridle-pause': '暂停', 'dsh-bridle-outage': '失败的请求', 'dsh-bridle-work-window': '工作时段' },
    and: '、',
    units: { second: ' 秒', minute: ' 分钟', hour: ' 小时', day: ' 天' },
    modes: { steer: '引导', queue: '排队', interrupt: '打断' },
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
    fellBack: '无法引导，已改为排队',
    pending: {
      thinking: '待送达：等待下一步',
      answer: '待送达：代理正在等你回答',
      approval: '待送达：代理正在等你批准',
      idle: '待送达：会话已停止',
      tool: (name: string) => `待送达：等待 ${name} 完成`,
      held: (holders: string) => `待送达：已被${holders}挂起`,
      ahead: (turns: number) => `待送达：前面还有 ${turns} 轮`,
    },
    read: (turn: number, step: number) => `已在第 ${turn} 轮第 ${step} 步读取`,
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
      'too-late': '来不及了：代理已经取走这条消息。',
      'not-pending': '这条消息已不在等待中。',
      'blank-text': '请先输入消息。',
      'unknown-session': 'DSH 中已没有这个会话。',
      archived: '该会话已归档。',
    },
  },
})

export type Words = (typeof dictionaries)['en']

export function useWords(): Words {
  return useText(dictionaries)
}

export function nameHolders(words: Words, holders: string[]): string {
  return holders.map((holder) => words.holders[holder] ?? holder).join(words.and)
}

export function explain(words: Words, failure: Failure): string {
  return words.failures[failure.code] ?? messageOf(failure)
}

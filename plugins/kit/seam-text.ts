// Says which features a failed seam has turned off, for the terminal and the page alike.

import { featuresOf, PARTS, type PluginName, SEAMS, type SeamFailure } from './seams.ts'

interface Wording {
  parts: Record<keyof typeof PARTS, string>
  off(plugin: string, parts: string[]): string
  how: Record<SeamFailure['how'], (seam: string) => string>
  retried: string
}

const WORDING: Record<'en' | 'zh', Wording> = {
  en: {
    parts: {
      page: 'its part of the page',
      commands: 'its slash commands',
      storedSessions: 'opening stored sessions',
      titles: 'session titles',
      goals: 'stopping and resuming goals',
      subagents: 'restarting subagents',
      jobs: 'knowing of background commands',
      retries: 'holding the retries of a request',
      outages: 'pausing when a request fails',
      custody: 'keeping waiting messages through a restart',
      refill: 'leaving waiting messages in the queue at a shutdown',
      editing: 'editing',
      oldVersions: 'keeping old versions asleep',
      following: 'going to another session',
      drafts: 'taking the draft to another version',
      images: 'sending images again',
      spareCopies: 'removing spare copies of a version',
      deletedVersions: 'noticing deleted versions',
      messageButtons: 'the buttons under your messages',
      checkpoints: 'keeping each version’s files',
      ignoredFiles: 'restoring ignored files',
      askingAboutFiles: 'asking about files before a prompt is sent',
      scriptRoutes: 'the /edit-resend routes',
      sessionList: 'the list of sessions',
      asks: 'showing who waits for an answer',
      question: 'asking before a task waits',
      costs: 'costs and budgets',
      turns: 'following a task to another folder',
      policy: 'telling the model about the window',
      tools: 'the snippet tools',
      sending: '/snip send',
      picking: 'snippets in the / menu',
      answers: 'the answers to commands above the message box',
      language: 'following the language',
      clashes: 'looking for plugins that clash',
      rowCheck: 'finding mistakes around its config',
      liveConfig: 'taking a new config without restarting',
      savingConfig: 'saving its settings',
      providerCheck: 'checking the listed providers',
    },
    off: (plugin, parts) =>
      parts.length > 0 ? `${plugin} has turned off ${parts.join(' and ')}:` : `${plugin} is off:`,
    how: {
      absent: (seam) => `this DSH lacks "${seam}"`,
      threw: (seam) => `"${seam}" fails on this DSH`,
      ignored: (seam) => `"${seam}" does nothing on this DSH`,
    },
    retried: '. Each use tries it again',
  },
  zh: {
    parts: {
      page: '页面上的控件',
      commands: '斜杠命令',
      storedSessions: '打开已保存的会话',
      titles: '会话标题',
      goals: '停止和继续目标',
      subagents: '重新启动子智能体',
      jobs: '查看后台命令',
      retries: '挂起请求的重试',
      outages: '请求失败时暂停',
      custody: '重启后保留等待中的消息',
      refill: '关闭时把等待中的消息留在队列里',
      editing: '编辑',
      oldVersions: '阻止旧版本运行',
      following: '跳转到其他会话',
      drafts: '把草稿带到其他版本',
      images: '重新发送图片',
      spareCopies: '清理版本的多余副本',
      deletedVersions: '发现已删除的版本',
      messageButtons: '你的消息下方的按钮',
      checkpoints: '保存各版本的文件',
      ignoredFiles: '还原被忽略的文件',
      askingAboutFiles: '发送前询问文件',
      scriptRoutes: '/edit-resend 接口',
      sessionList: '会话列表',
      asks: '显示哪些会话在等待回答',
      question: '任务等待前的询问',
      costs: '费用和预算',
      turns: '跟随任务切换文件夹',
      policy: '向模型说明工作时段',
      tools: '片段工具',
      sending: '/snip send',
      picking: '/ 菜单里的片段',
      answers: '输入框上方的命令结果',
      language: '跟随界面语言',
      clashes: '检查冲突的插件',
      rowCheck: '检查配置项之外的书写错误',
      liveConfig: '不重启即应用新配置',
      savingConfig: '保存设置',
      providerCheck: '核对列出的提供方',
    },
    off: (plugin, parts) => (parts.length > 0 ? `${plugin} 已停用“${parts.join('”和“')}”：` : `${plugin} 已停用：`),
    how: {
      absent: (seam) => `此 DSH 缺少“${seam}”`,
      threw: (seam) => `“${seam}”在此 DSH 上出错`,
      ignored: (seam) => `“${seam}”在此 DSH 上不起作用`,
    },
    retried: '。每次使用都会重试',
  },
}

export type Language = keyof typeof WORDING

/** What is off. With no failure, that is the whole plugin. */
export function whatIsOff(language: Language, plugin: PluginName, failure?: SeamFailure): string {
  const { off, parts } = WORDING[language]
  const features = failure ? featuresOf(plugin, failure.seam) : [plugin]
  const names = features.includes(plugin) ? [] : features.map((part) => parts[part as keyof typeof PARTS])
  return off(`dsh-bridle-${plugin}`, names)
}

/** The features of a plugin that can be off by themselves. */
export function partsOf(language: Language, plugin: PluginName, failures: SeamFailure[]) {
  const off = failures.flatMap(({ seam }) => featuresOf(plugin, seam))
  const all = Object.entries(PARTS) as [keyof typeof PARTS, readonly PluginName[]][]
  const ours = all.filter(([, plugins]) => plugins.includes(plugin))
  return ours.map(([part]) => ({ part: WORDING[language].parts[part], isOff: off.includes(part) }))
}

export function whyItIsOff(language: Language, { seam, how, cause }: SeamFailure): string {
  const wording = WORDING[language]
  const again = how === 'threw' && SEAMS[seam].isRetried ? wording.retried : ''
  return `${wording.how[how](seam)}${cause ? ` (${cause})` : ''}${again}`
}

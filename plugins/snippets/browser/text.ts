import { defineText } from '../../kit/browser/text.ts'

export const dictionaries = defineText({
  en: {
    snippets: 'Snippets',
    problem: 'Problem',
    answer: 'Answer from snippets',
    close: 'Close',
    fillIn: (name: string) => `Fill in ${name}`,
    arguments: 'Your text',
    keys: 'Enter goes on. Shift+Enter adds a line.',
    insert: 'Insert',
    cancel: 'Cancel',
    notInserted: (text: string) => `The message box has changed, so this was not put in it:\n\n${text}`,
  },
  zh: {
    snippets: '片段',
    problem: '有问题',
    answer: '片段命令的结果',
    close: '关闭',
    fillIn: (name: string) => `填写 ${name}`,
    arguments: '补充文字',
    keys: 'Enter 继续，Shift+Enter 换行。',
    insert: '插入',
    cancel: '取消',
    notInserted: (text: string) => `消息框的内容已改变，因此没有插入下面的文字：\n\n${text}`,
  },
})

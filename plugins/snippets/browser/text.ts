import { defineText } from '../../kit/browser/text.ts'

export const dictionaries = defineText({
  en: {
    snippets: 'Snippets',
    problem: 'Problem',
    fillIn: (name: string) => `Fill in ${name}`,
    arguments: 'Your text',
    keys: 'Enter confirms. Shift+Enter adds a line.',
    insert: 'Insert',
    cancel: 'Cancel',
    notInserted: (text: string) => `The message box has changed, so this was not put in it:\n\n${text}`,
  },
  zh: {
    snippets: '片段',
    problem: '有问题',
    fillIn: (name: string) => `填写 ${name}`,
    arguments: '补充文字',
    keys: 'Enter 确认，Shift+Enter 换行。',
    insert: '插入',
    cancel: '取消',
    notInserted: (text: string) => `输入框的内容已改变，因此没有插入下面的文字：\n\n${text}`,
  },
})

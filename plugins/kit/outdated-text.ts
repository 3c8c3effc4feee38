// What the terminal and the page say when the plugins are from different releases.

import type { Outdated } from './changes.ts'

export function describeOutdated(language: 'en' | 'zh', { names, release }: Outdated): [what: string, why: string] {
  const packages = names.map((name) => `dsh-bridle-${name}`)
  return language === 'zh'
    ? [`请把 ${packages.join('、')} 更新到 ${release}。`, '不同版本的 Bridle 插件未必能正常配合。已暂停的任务会保留。']
    : [
        `Update ${packages.join(', ')} to ${release}.`,
        'Bridle plugins of different releases may not work together. Work that is held is kept.',
      ]
}

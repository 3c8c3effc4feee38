// Says which features of a plugin are off, and why.

import type { Health } from '../changes.ts'
import { describeOutdated } from '../outdated-text.ts'
import { whatIsOff, whyItIsOff } from '../seam-text.ts'
import type { PluginName } from '../seams.ts'
import type { Language } from './text.ts'

/** The host half gives these causes in English only, so a Chinese page puts its own sentence first. */
const CAUSES_IN_CHINESE: Record<string, string> = {
  'addon-missing': '安装包里没有适用于本机的原生组件。',
  'addon-unloadable': '原生组件无法加载，请重新安装。',
  'platform-unsupported': '不支持此平台。',
  'service-missing': '此 DSH 缺少所需的服务。',
  clash: '与另一个插件冲突，请移除它并重启 DSH。',
  panic: '插件内部出错。',
}

export function describeHealth(
  language: Language,
  name: PluginName,
  { off, offCode = '', failures = [], outdated }: Health,
): string[][] {
  const lines = failures.map((failure) => [whatIsOff(language, name, failure), whyItIsOff(language, failure)])
  if (outdated) lines.push(describeOutdated(language, outdated))
  if (off === undefined || offCode === 'host-unsupported') return lines
  const lead = language === 'zh' ? (CAUSES_IN_CHINESE[offCode] ?? '') : ''
  return [[whatIsOff(language, name), lead + off]]
}

// The keys that open the panel. On Windows Alt+Shift switches the keyboard layout, and on a Mac
// Option+S types a letter.

const IS_MAC = /Mac|iPhone|iPad/.test(navigator.userAgent)

export const SHORTCUT = IS_MAC ? 'Alt+Shift+S' : 'Alt+S'

export function isShortcut({ code, altKey, shiftKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return code === 'KeyS' && altKey && (shiftKey || !IS_MAC) && !ctrlKey && !metaKey
}

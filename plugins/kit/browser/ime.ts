import type { KeyboardEvent } from 'react'

/** Safari ends the composition first, so there only this key code shows that the key was the IME's. */
const IME_KEY_CODE = 229

/** Whether an input method is using this key, as with the Enter that confirms a candidate. */
export function isImeKey({ nativeEvent }: Pick<KeyboardEvent, 'nativeEvent'>): boolean {
  return nativeEvent.isComposing || nativeEvent.keyCode === IME_KEY_CODE
}

/** Presses Enter as an input method does: while composing, and just after with key code 229. */
export async function confirmCandidate(box, modifiers = {}) {
  for (const event of [{ isComposing: true }, { keyCode: 229 }]) {
    await box.dispatchEvent('keydown', { key: 'Enter', code: 'Enter', ...modifiers, ...event })
  }
}

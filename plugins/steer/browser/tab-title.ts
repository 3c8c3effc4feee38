/** Puts a count before the tab's title, whatever the host changes that to, and gives a function that removes it. */
export function countInTitle(count: number): () => void {
  let plain = ''
  let counted: string | undefined
  function apply(): void {
    if (document.title === counted) return
    plain = document.title
    document.title = `(${count}) ${plain}`
    counted = document.title
  }
  const observer = new MutationObserver(apply)
  observer.observe(document.head, { childList: true, characterData: true, subtree: true })
  apply()
  return () => {
    observer.disconnect()
    if (document.title === counted) document.title = plain
  }
}

import type { MouseEvent } from 'react'
import { TWIN } from '../../kit/browser/adapter/place.ts'
import { Icon, type IconName } from '../../kit/browser/Icon.tsx'

interface Props {
  icon: IconName
  label: string
  /** Names the button that gets the focus in the next version. */
  twin?: string
  /** Unlike a disabled button, it keeps the focus. */
  isOff?: boolean
  onClick(event: MouseEvent<HTMLButtonElement>): void
}

export function IconButton({ icon, label, twin, isOff, onClick }: Props) {
  return (
    <button
      type="button"
      className="bridle-icon-button bridle-edit-icon"
      aria-label={label}
      aria-disabled={isOff}
      title={label}
      onClick={isOff ? undefined : onClick}
      {...{ [TWIN]: twin }}
    >
      <Icon name={icon} />
    </button>
  )
}

import type { ComponentProps } from 'react'
import { Icon, type IconName } from '../../kit/browser/Icon.tsx'

type Props = { icon: IconName; label: string } & ComponentProps<'button'>

export function IconButton({ icon, label, ...props }: Props) {
  return (
    <button type="button" className="bridle-icon-button bridle-edit-icon" aria-label={label} title={label} {...props}>
      <Icon name={icon} />
    </button>
  )
}

import type { ComponentProps } from 'react'

const PATHS = {
  edit: 'M2.5 13.5l.7-3.1 7.4-7.4a1.5 1.5 0 0 1 2.1 0l.3.3a1.5 1.5 0 0 1 0 2.1l-7.4 7.4zM9.5 4.2l2.3 2.3',
  retry: 'M13.5 8a5.5 5.5 0 1 1-1.9-4.2M12.2 1.5v2.8H9.4',
  stop: 'M5 4h6a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1H5a1 1 0 0 1-1-1V5a1 1 0 0 1 1-1z',
  previous: 'M10 3.5L5.5 8l4.5 4.5',
  next: 'M6 3.5L10.5 8 6 12.5',
  close: 'M4.5 4.5l7 7M11.5 4.5l-7 7',
}

type Props = { icon: keyof typeof PATHS; label: string } & ComponentProps<'button'>

export function IconButton({ icon, label, ...props }: Props) {
  return (
    <button type="button" className="bridle-icon-button bridle-edit-icon" aria-label={label} title={label} {...props}>
      <Icon icon={icon} />
    </button>
  )
}

export function Icon({ icon }: Pick<Props, 'icon'>) {
  return (
    <svg className="bridle-edit-glyph" width="16" height="16" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[icon]} />
    </svg>
  )
}

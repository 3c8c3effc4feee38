/** Lines on a grid of 16, as the host's own icons are. */
const PATHS = {
  clock: 'M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5M8 4.5V8l2.25 1.5',
  cross: 'M4.5 4.5l7 7M11.5 4.5l-7 7',
  edit: 'M2.5 13.5l.7-3.1 7.4-7.4a1.5 1.5 0 0 1 2.1 0l.3.3a1.5 1.5 0 0 1 0 2.1l-7.4 7.4zM9.5 4.2l2.3 2.3',
  next: 'M6 3.5L10.5 8 6 12.5',
  pause: 'M5.5 3.5v9M10.5 3.5v9',
  previous: 'M10 3.5L5.5 8l4.5 4.5',
  resume: 'M5 3.25v9.5L12.5 8z',
  retry: 'M13.5 8a5.5 5.5 0 1 1-1.9-4.2M12.2 1.5v2.8H9.4',
  spinner: 'M14 8a6 6 0 1 1-6-6',
  stop: 'M5 4h6a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1H5a1 1 0 0 1-1-1V5a1 1 0 0 1 1-1z',
  warning: 'M8 2L14.5 13.5h-13zM8 6.5v3.2M8 11.6v.01',
  wheel:
    'M8 1.3a6.7 6.7 0 1 0 0 13.4A6.7 6.7 0 0 0 8 1.3M8 6.3a1.7 1.7 0 1 0 0 3.4a1.7 1.7 0 0 0 0-3.4M1.5 7.3l4.8.4M14.5 7.3l-4.8.4M8 9.7v5',
}

export type IconName = keyof typeof PATHS

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="bridle-icon" data-icon={name} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  )
}

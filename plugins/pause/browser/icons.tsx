const PATHS = {
  pause: 'M5.5 3.5v9M10.5 3.5v9',
  resume: 'M5 3.25v9.5L12.5 8z',
  spinner: 'M14 8a6 6 0 1 1-6-6',
  cross: 'M4 4l8 8M12 4l-8 8',
}

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg className="bridle-pause-icon" data-icon={name} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  )
}

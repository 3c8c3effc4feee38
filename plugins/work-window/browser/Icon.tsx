const PATHS = {
  clock: 'M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5M8 4.5V8l2.25 1.5',
  cross: 'M4.5 4.5l7 7M11.5 4.5l-7 7',
}

export function Icon({ shape }: { shape: keyof typeof PATHS }) {
  return (
    <svg className="bridle-window-icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[shape]} />
    </svg>
  )
}

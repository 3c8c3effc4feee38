import type { ControlProps } from '../../kit/browser/settings/Field.tsx'

/** It only shows the program, since no page may choose what DSH runs. */
export function ProgramField({ id, value }: ControlProps) {
  return <input id={id} className="bridle-input" readOnly value={value ? JSON.stringify(value) : ''} />
}

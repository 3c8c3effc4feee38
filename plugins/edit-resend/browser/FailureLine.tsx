import { useText } from '../../kit/browser/text.ts'
import type { Failure } from '../../kit/failure.ts'
import { dictionaries } from './text.ts'

export function FailureLine({ failure }: { failure: Pick<Failure, 'code' | 'message'> | undefined }) {
  const { refusals } = useText(dictionaries)
  if (!failure) return null
  return (
    <p className="bridle-failure" role="alert">
      {refusals[failure.code] ?? failure.message}
    </p>
  )
}

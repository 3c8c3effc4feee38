import { partsOf } from '../../seam-text.ts'
import type { PluginName } from '../../seams.ts'
import { describeHealth } from '../health-text.ts'
import { useHealth } from '../host-state.ts'
import { useLanguage, useText } from '../text.ts'
import { dictionaries } from './text.ts'

/** Lists a plugin's features, and says which are off and why. */
export function HealthList({ name }: { name: PluginName }) {
  const [text, language, health] = [useText(dictionaries), useLanguage(), useHealth()]
  const lines = describeHealth(language, name, health)
  return (
    <>
      <h3>{text.health}</h3>
      {lines.length === 0 && <p>{text.healthy}</p>}
      {lines.map(([what, why]) => (
        <p key={`${what}${why}`} className="bridle-failure">{`${what} ${why}`}</p>
      ))}
      {health.off === undefined && (
        <details>
          <summary>{text.features}</summary>
          <ul className="bridle-features">
            {partsOf(language, name, health.failures ?? []).map(({ part, isOff }) => (
              <li key={part} data-is-off={isOff}>
                <span>{part.charAt(0).toUpperCase() + part.slice(1)}</span> <span>{isOff ? text.off : text.on}</span>
              </li>
            ))}
          </ul>
        </details>
      )}
    </>
  )
}

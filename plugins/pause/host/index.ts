import { Failure } from '../../kit/failure.ts'
import { openSession } from '../../kit/holding/open-session.ts'
import { holds } from '../../kit/holding/registry.ts'
import { rootOf } from '../../kit/host/adapter/subagents.ts'
import type { Context } from '../../kit/host/dsh.ts'
import { type PluginDescription, runPlugin } from '../../kit/host/plugin.ts'
import type { Services } from '../addon.d.ts'
import { TEXT } from '../text.ts'
import { ROUTES } from '../wire.ts'
import { registerCommands } from './commands.ts'
import { startPausing } from './pausing.ts'

export const name = 'bridle-pause'

const PLUGIN: PluginDescription = {
  name: 'pause',
  needs: ['agents', 'sessions', 'commands'],
  replaces: ['dsh-session-pause'],
}

export function apply(root: Context, config: unknown): void {
  runPlugin<Services>(root, PLUGIN, config, (plugin, settings) => {
    const rules = plugin.open('rules', null)
    const pausing = startPausing(plugin, rules, settings)
    const commands = registerCommands(plugin, pausing)

    plugin.route(ROUTES.status, { GET: () => pausing.status() })
    plugin.route(ROUTES.session, {
      async GET({ query }) {
        const [sessionId, language] = [query.get('sessionId'), query.get('language')]
        if (!sessionId) throw new Failure('invalid-input', 'sessionId is missing')
        if (language === 'en' || language === 'zh') commands.speak(language)
        // Whether a stored session is paused is known once its log is loaded, which the page does too.
        const agent = await openSession(plugin.ctx, sessionId).catch(() => undefined)
        if (!agent) return { pause: null }
        const pause = pausing.describe(agent, commands.language())
        if (pause.waiting.length > 0) await holds.saved()
        return { pause }
      },
    })
    plugin.route(ROUTES.command, {
      async POST({ body }) {
        const { sessionId, command } = rules.readCommand(body as never)
        const agent = await openSession(plugin.ctx, sessionId)
        await pausing.run(agent, command)
        return { pause: pausing.describe(agent, commands.language()) }
      },
    })
    const sessionIn = (body: unknown) => openSession(plugin.ctx, rules.readSession(body as never).sessionId)
    plugin.route(ROUTES.resumeAlike, {
      POST: async ({ body }) => pausing.run(await sessionIn(body), 'resume', { withAlike: true }),
    })
    plugin.route(ROUTES.stopTask, {
      POST: async ({ body }) => pausing.outages.stopTask(rootOf(plugin.ctx, await sessionIn(body))),
    })
    plugin.route(ROUTES.pauseAll, { POST: async () => void (await pausing.all.start()) })
    plugin.route(ROUTES.resumeAll, {
      async POST() {
        const failures = (await pausing.all.end()) ?? []
        if (failures.length === 0) return
        throw new Failure('not-resumed', TEXT[commands.language()].notResumed(failures.join('; ')), 409)
      },
    })
    plugin.route(ROUTES.remove, {
      async POST({ body }) {
        const { sessionId, messageId } = rules.readRemoval(body as never)
        const agent = await openSession(plugin.ctx, sessionId)
        if (!(await pausing.remove(agent, messageId))) {
          throw new Failure('not-waiting', TEXT[commands.language()].tooLate, 409)
        }
      },
    })
  })
}

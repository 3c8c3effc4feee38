// Loaded before DSH where there are no signals. On Windows, sending SIGTERM ends a process at once, as a crash does.
// DSH's clean shutdown is a listener of Node's `SIGTERM` event, so this raises that event when the rig sends its name.

// A process that DSH forks must not inherit this module.
process.execArgv = process.execArgv.filter((flag) => flag !== `--import=${import.meta.url}`)

if (process.send) {
  process.on('message', (message) => {
    // With no listener yet, a real SIGTERM would end the process too.
    if (message === 'SIGTERM' && !process.emit('SIGTERM', 'SIGTERM')) process.kill(process.pid, 'SIGKILL')
  })
  // Listening must not keep a run alive that has finished its work.
  process.channel?.unref()
}

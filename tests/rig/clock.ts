// Loaded into a host before anything else, so that a test can move its clock.

const realNow = Date.now
Date.now = () => realNow() + Number(process.env.BRIDLE_CLOCK_AHEAD_MS)

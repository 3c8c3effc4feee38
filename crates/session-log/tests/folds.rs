//! The folds and the validator, over generated sessions.

use bridle_session_log::{check_events, generate};

#[test]
fn generated_sessions_are_sound_in_every_format() {
    for (seed, format) in (0..150).zip((0..=4).cycle()) {
        let session = generate::session(seed, format);
        assert_eq!(check_events(&session.header, &session.events), [], "seed {seed}");
    }
}

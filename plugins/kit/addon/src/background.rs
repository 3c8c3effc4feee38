//! Runs each background call on a thread of its own.
//!
//! Node's pool has four threads, and all of the host's file access needs one, so four calls that
//! waited there for a lock would stop the host. In a pool of our own, they would stop our other
//! calls. Starting a thread adds about a tenth of a millisecond to a call, and leaves none running when idle.

use std::thread;

use napi::{Env, bindgen_prelude::Object};

use crate::dispatch::BackgroundCall;

/// The same as on Node's own threads. Rust's default is a quarter of that.
const STACK_BYTES: usize = 8 << 20;

/// Gives a promise of the call's reply. Node stays alive until the reply has come.
pub fn start(env: &Env, call: BackgroundCall) -> napi::Result<Object<'_>> {
    let (deferred, promise) = env.create_deferred()?;
    thread::Builder::new().name("bridle".into()).stack_size(STACK_BYTES).spawn(move || {
        let reply = call.reply();
        deferred.resolve(move |_| Ok(reply));
    })?;
    Ok(promise)
}

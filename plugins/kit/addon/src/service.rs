//! How an addon lists its services and their methods.

use serde::{Serialize, de::DeserializeOwned};
use ts_rs::TS;

use crate::Failure;

/// A value that JavaScript passes in. Use `()` for none.
pub trait Input: DeserializeOwned + TS + 'static {}
impl<T: DeserializeOwned + TS + 'static> Input for T {}

/// A value that JavaScript gets back.
pub trait Output: Serialize + TS + 'static {}
impl<T: Serialize + TS + 'static> Output for T {}

/// State that JavaScript opens and calls. Background methods share it across threads.
pub trait Service: Send + Sync + 'static {}
impl<T: Send + Sync + 'static> Service for T {}

/// A method of the service `S`.
pub type Method<S, I, O> = fn(&S, I) -> Result<O, Failure>;

/// Takes the list of an addon's services. Name a service before its methods.
pub trait Addon {
    /// Lets JavaScript open an `S` by this name. `open` runs on the host's event loop, so it must
    /// not wait for a file's lock.
    fn service<S: Service, I: Input>(
        &mut self,
        name: &'static str,
        open: fn(I) -> Result<S, Failure>,
    );

    /// Adds a method that runs on the host's event loop, so it must not wait or work for long.
    /// That rules out a file's lock, and any mutex that a background method holds while it waits.
    fn quick<S: Service, I: Input, O: Output>(
        &mut self,
        name: &'static str,
        method: Method<S, I, O>,
    );

    /// Adds a method that runs on a thread of its own, where it may wait. JavaScript gets a promise.
    fn background<S: Service, I: Input, O: Output>(
        &mut self,
        name: &'static str,
        method: Method<S, I, O>,
    );
}

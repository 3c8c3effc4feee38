//! The boundary between a plugin's Rust and its JavaScript.
//!
//! An addon lists its services and their methods in one function, and hands that function to
//! [`addon!`]. Every call then crosses as JSON text through the same panic guard, and the same list
//! yields the TypeScript declarations, so neither can be forgotten for a new method.

mod background;
mod declarations;
mod dispatch;
mod failure;

use serde::{Serialize, de::DeserializeOwned};
use ts_rs::TS;

pub use failure::Failure;

/// What [`addon!`] expands to refers to these.
#[doc(hidden)]
pub mod private {
    pub use crate::background::start;
    pub use crate::declarations::check_declarations;
    pub use crate::dispatch::{Instance, Services};
    pub use {napi, napi_derive};
}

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

/// Exports the services that `fn $register(&mut impl Addon)` lists, and adds a test that the
/// plugin's `addon.d.ts` declares them.
#[macro_export]
macro_rules! addon {
    ($register:ident) => {
        #[cfg_attr(test, allow(dead_code))]
        mod exports {
            use $crate::private::napi::bindgen_prelude::{Either, Env, External, Object};
            use $crate::private::{Instance, Services, napi, napi_derive::napi, start};

            #[napi(catch_unwind)]
            fn open(service: String, options: String) -> Either<External<Instance>, String> {
                let mut services = Services::default();
                super::$register(&mut services);
                services
                    .open(&service, &options)
                    .map(External::new)
                    .map_or_else(Either::B, Either::A)
            }

            #[napi(catch_unwind)]
            fn call<'env>(
                env: &'env Env,
                instance: &External<Instance>,
                method: String,
                input: String,
            ) -> napi::Result<Either<String, Object<'env>>> {
                match instance.call(method, input) {
                    Ok(reply) => Ok(Either::A(reply)),
                    Err(call) => start(env, call).map(Either::B),
                }
            }
        }

        #[test]
        fn declarations_are_current() {
            $crate::private::check_declarations(env!("CARGO_MANIFEST_DIR"), |addon| {
                $register(addon)
            });
        }
    };
}

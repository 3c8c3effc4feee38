//! The boundary between a plugin's Rust and its JavaScript.
//!
//! An addon lists its services and their methods in one function, and hands that function to
//! [`addon!`]. Every call then crosses as JSON text through the same panic guard, and the same list
//! yields the TypeScript declarations, so neither can be forgotten for a new method.

mod background;
mod declarations;
mod dispatch;
mod failure;
mod service;

pub use failure::Failure;
pub use service::{Addon, Input, Method, Output, Service};

/// What [`addon!`] expands to refers to these.
#[doc(hidden)]
pub mod private {
    pub use crate::background::start;
    pub use crate::declarations::check_declarations;
    pub use crate::dispatch::{Instance, Services};
    pub use {napi, napi_derive};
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

//! Runs a call: JSON text in, JSON text out, and no panic escapes.

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, LazyLock},
};

use serde::Serialize;

use crate::{Addon, Failure, Input, Method, Output, Service};

type State = Arc<dyn Any + Send + Sync>;
type Open = Box<dyn Fn(&str) -> Result<State, Failure>>;
type Run = Arc<dyn Fn(&State, &str) -> Result<String, Failure> + Send + Sync>;

/// Names a service or method that panics, so that tests can watch a real host survive it.
static PANIC_IN: LazyLock<Option<String>> =
    LazyLock::new(|| std::env::var("BRIDLE_DEBUG_PANIC").ok());

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum Reply<T> {
    Value(T),
    Failure(Failure),
}

struct Entry {
    run: Run,
    in_background: bool,
}

/// The services of one addon.
#[derive(Default)]
pub struct Services {
    openers: HashMap<&'static str, (TypeId, Open)>,
    methods: HashMap<TypeId, HashMap<&'static str, Entry>>,
}

impl Services {
    /// Opens a service, or gives the reply that says why not.
    pub fn open(mut self, service: &str, options: &str) -> Result<Instance, String> {
        guard(service, || {
            let (id, open) = &self.openers[service];
            Ok(Instance {
                state: open(options)?,
                methods: self.methods.remove(id).unwrap_or_default(),
            })
        })
        .map_err(failure_reply)
    }

    fn add<S: Service, I: Input, O: Output>(
        &mut self,
        name: &'static str,
        method: Method<S, I, O>,
        in_background: bool,
    ) {
        let run: Run = Arc::new(move |state, input| {
            let service =
                state.downcast_ref().expect("methods are filed under their service's type");
            let output = method(service, parse(input)?)?;
            serde_json::to_string(&Reply::Value(output)).map_err(Failure::panic)
        });
        self.methods
            .entry(TypeId::of::<S>())
            .or_default()
            .insert(name, Entry { run, in_background });
    }
}

impl Addon for Services {
    fn service<S: Service, I: Input>(
        &mut self,
        name: &'static str,
        open: fn(I) -> Result<S, Failure>,
    ) {
        let open: Open = Box::new(move |options| Ok(Arc::new(open(parse(options)?)?)));
        self.openers.insert(name, (TypeId::of::<S>(), open));
    }

    fn quick<S: Service, I: Input, O: Output>(
        &mut self,
        name: &'static str,
        method: Method<S, I, O>,
    ) {
        self.add(name, method, false);
    }

    fn background<S: Service, I: Input, O: Output>(
        &mut self,
        name: &'static str,
        method: Method<S, I, O>,
    ) {
        self.add(name, method, true);
    }
}

/// An open service.
pub struct Instance {
    state: State,
    methods: HashMap<&'static str, Entry>,
}

impl Instance {
    /// Gives a quick method's reply, or the work that a background method has to do.
    pub fn call(&self, method: String, input: String) -> Result<String, BackgroundCall> {
        let Some(entry) = self.methods.get(method.as_str()) else {
            return Ok(failure_reply(Failure::panic(format!("the addon has no method {method}"))));
        };
        let call = BackgroundCall {
            state: Arc::clone(&self.state),
            run: Arc::clone(&entry.run),
            method,
            input,
        };
        if entry.in_background { Err(call) } else { Ok(call.reply()) }
    }
}

/// A call that has yet to run.
pub struct BackgroundCall {
    state: State,
    run: Run,
    method: String,
    input: String,
}

impl BackgroundCall {
    pub(crate) fn reply(&self) -> String {
        guard(&self.method, || (self.run)(&self.state, &self.input)).unwrap_or_else(failure_reply)
    }
}

/// napi's own guard does not reach other threads, where a panic would leave its call unanswered.
fn guard<T>(name: &str, work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(|| {
        assert!(PANIC_IN.as_deref() != Some(name), "BRIDLE_DEBUG_PANIC asked for this");
        work()
    }))
    .unwrap_or_else(|payload| {
        let text = payload
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(payload.downcast_ref().copied());
        Err(Failure::panic(format!(
            "its addon panicked in {name}: {}",
            text.unwrap_or("no message")
        )))
    })
}

fn parse<I: Input>(json: &str) -> Result<I, Failure> {
    // Tracking the path is slow, so it is done only to explain a failure.
    serde_json::from_str(json).or_else(|_| {
        let value: serde_json::Value = serde_json::from_str(json).map_err(invalid_input)?;
        serde_path_to_error::deserialize(value).map_err(invalid_input)
    })
}

fn invalid_input(cause: impl std::fmt::Display) -> Failure {
    Failure::new("invalid-input", cause)
}

fn failure_reply(failure: Failure) -> String {
    serde_json::to_string(&Reply::<()>::Failure(failure))
        .expect("a failure is plain text and numbers")
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Divider(u32);

    #[derive(serde::Deserialize, ts_rs::TS)]
    struct Divide {
        by: u32,
    }

    fn divider() -> Instance {
        let mut services = Services::default();
        services.service("divider", |number| Ok(Divider(number)));
        services.quick("now", |divider: &Divider, input: Divide| Ok(divider.0 / input.by));
        services.background("later", |divider: &Divider, input: Divide| Ok(divider.0 / input.by));
        services.open("divider", "12").unwrap()
    }

    #[test]
    fn a_quick_method_answers_at_once() {
        assert_eq!(
            divider().call("now".into(), r#"{"by":4}"#.into()).ok().unwrap(),
            r#"{"value":3}"#
        );
    }

    #[test]
    fn bad_input_names_its_field() {
        let reply = divider().call("now".into(), r#"{"by":"four"}"#.into()).ok().unwrap();
        assert!(reply.contains(r#""code":"invalid-input","message":"by: invalid type"#), "{reply}");
    }

    #[test]
    fn a_panic_in_the_background_becomes_a_failure() {
        let reply = divider().call("later".into(), r#"{"by":0}"#.into()).unwrap_err().reply();
        assert!(
            reply.contains("its addon panicked in later: attempt to divide by zero"),
            "{reply}"
        );
    }
}

//! Writes the TypeScript declarations of an addon's services.

use std::{
    any::TypeId,
    collections::{BTreeMap, HashSet},
    path::Path,
};

use ts_rs::{Config, TS, TypeVisitor};

use crate::{Addon, Failure, Input, Method, Output, Service};

/// Fails unless the plugin's `addon.d.ts` is current. `cargo xtask codegen` makes it write the file.
pub fn check_declarations(addon_folder: &str, register: impl FnOnce(&mut Declarations)) {
    let mut declarations = Declarations {
        config: Config::new().with_large_int("number"),
        visited: HashSet::new(),
        types: BTreeMap::new(),
        services: Vec::new(),
    };
    register(&mut declarations);
    let (path, current) =
        (Path::new(addon_folder).with_file_name("addon.d.ts"), declarations.render());
    if std::env::var_os("BRIDLE_CODEGEN").is_some() {
        fs_err::write(&path, &current).unwrap();
    }
    let is_current = fs_err::read_to_string(&path).is_ok_and(|committed| committed == current);
    assert!(is_current, "{} is stale: run `cargo xtask codegen`", path.display());
}

pub struct Declarations {
    config: Config,
    visited: HashSet<TypeId>,
    types: BTreeMap<String, String>,
    services: Vec<ServiceDeclaration>,
}

struct ServiceDeclaration {
    id: TypeId,
    name: &'static str,
    options: String,
    methods: String,
}

impl Declarations {
    fn render(&self) -> String {
        let mut text = String::from(
            "// Generated from the addon by `cargo xtask codegen`.\n\nexport interface Services {\n",
        );
        for ServiceDeclaration { name, options, methods, .. } in &self.services {
            text += &format!(
                "  {name}: {{\n    options: {options}\n    methods: {{\n{methods}    }}\n  }}\n"
            );
        }
        text += "}\n";
        for declaration in self.types.values() {
            text += &format!("\nexport {declaration}\n");
        }
        text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
    }

    fn name_of<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }

    fn add<S: Service, I: Input>(&mut self, name: &str, returns: &str) {
        let takes_nothing = TypeId::of::<I>() == TypeId::of::<()>();
        let parameter =
            if takes_nothing { String::new() } else { format!("input: {}", self.name_of::<I>()) };
        let service = self.services.iter_mut().find(|service| service.id == TypeId::of::<S>());
        service.expect("name a service before its methods").methods +=
            &format!("      {name}({parameter}): {returns}\n");
    }
}

impl Addon for Declarations {
    fn service<S: Service, I: Input>(
        &mut self,
        name: &'static str,
        _: fn(I) -> Result<S, Failure>,
    ) {
        let options = self.name_of::<I>();
        self.services.push(ServiceDeclaration {
            id: TypeId::of::<S>(),
            name,
            options,
            methods: String::new(),
        });
    }

    fn quick<S: Service, I: Input, O: Output>(&mut self, name: &'static str, _: Method<S, I, O>) {
        let output = self.name_of::<O>();
        self.add::<S, I>(name, &output);
    }

    fn background<S: Service, I: Input, O: Output>(
        &mut self,
        name: &'static str,
        _: Method<S, I, O>,
    ) {
        let output = self.name_of::<O>();
        self.add::<S, I>(name, &format!("Promise<{output}>"));
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.visited.insert(TypeId::of::<T>()) {
            return;
        }
        // Only named types have a path; the rest, such as lists and numbers, are written in place.
        if T::output_path().is_some() {
            let (name, declaration) = (T::ident(&self.config), T::decl(&self.config));
            let earlier = self.types.insert(name.clone(), declaration.clone());
            assert!(
                earlier.is_none_or(|earlier| earlier == declaration),
                "two types are named {name}: rename one with `#[ts(rename)]`"
            );
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

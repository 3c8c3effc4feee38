//! Builds, tests and demonstrates Bridle. Run `cargo xtask help`.

#![expect(clippy::print_stderr, reason = "progress goes to the terminal")]

mod apt;
mod archive;
mod bench;
mod bundle;
mod chromium;
mod codegen;
mod demo;
mod e2e;
mod emulators;
mod fuzz;
mod holidays;
mod hosts;
mod npm_package;
mod platform;
mod plugin;
mod previous_release;
mod project;
mod publish;
mod release;
mod rig;
mod test;
mod verdaccio;
mod wheel;

use clap::Parser;

use crate::project::Project;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Command {
    Bundle(bundle::Bundle),
    Demo(demo::Demo),
    Test(test::Test),
    E2e(e2e::E2e),
    Bench(bench::Bench),
    Fuzz(fuzz::Fuzz),
    Release(release::Release),
    Publish(publish::Publish),
    Codegen(codegen::Codegen),
    Holidays(holidays::Holidays),
}

fn main() -> anyhow::Result<()> {
    let command = Command::parse();
    let project = Project::open()?;
    match command {
        Command::Bundle(bundle) => bundle.run(&project),
        Command::Demo(demo) => demo.run(&project),
        Command::Test(test) => test.run(&project),
        Command::E2e(e2e) => e2e.run(&project),
        Command::Bench(bench) => bench.run(&project),
        Command::Fuzz(fuzz) => fuzz.run(&project),
        Command::Release(release) => release.run(&project),
        Command::Publish(publish) => publish.run(&project),
        Command::Codegen(codegen) => codegen.run(&project),
        Command::Holidays(holidays) => holidays.run(&project),
    }
}

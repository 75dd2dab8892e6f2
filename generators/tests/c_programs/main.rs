//! Tests of `smith`, `lang` and the probes, through the crate's public interface and real compilers.

mod agreement;
mod edits;
mod manual;
mod seeds;

use std::process::Command;

use dissent_generators::{Generator, Profile, Recipe, Source};

const GENERATORS: [Generator; 2] = [Generator::Smith, Generator::Lang];

fn recipe(generator: Generator, seed: u64, kilobytes: u16) -> Recipe {
    Recipe { profile: Profile { kilobytes, ..Profile::default() }, ..Recipe::new(generator, seed) }
}

/// What the program prints, or how building or running it failed.
fn output(compiler: &str, sources: &[Source]) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    for source in sources {
        std::fs::write(folder.path().join(&source.name), &source.text).unwrap();
    }
    let run = |command: &mut Command| {
        let output =
            command.current_dir(&folder).output().unwrap_or_else(|error| panic!("{compiler}: {error}"));
        match output.status.success() {
            true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
            false => {
                Err(format!("{compiler}: {}: {}", output.status, String::from_utf8_lossy(&output.stderr)))
            }
        }
    };
    let mut words = compiler.split(' ');
    run(Command::new(words.next().unwrap())
        .args(words)
        .args(sources.iter().map(|source| &source.name))
        .args(["-o", "program"]))?;
    run(&mut Command::new(folder.path().join("program")))
}

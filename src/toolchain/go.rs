//! How `go` and `gccgo` build a case.

mod cache;
mod level;
mod packages;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use dissent_generators::{Feature, FeatureSet, Source};

use self::cache::LibraryCache;
use self::level::{Level, Side};
use self::packages::Module;
use super::Step;
use crate::process::{Command, Folder};
use crate::program::Program;

/// No network and no workspace from around the folder. A lazier collector builds a fifth faster.
const GO_ENVIRONMENT: [(&str, &str); 4] =
    [("GOPROXY", "off"), ("GOTOOLCHAIN", "local"), ("GOWORK", "off"), ("GOGC", "400")];

const HELLO: &str = "package main\n\nimport \"fmt\"\n\nfunc main() { fmt.Println(\"ok\") }\n";
const GENERIC: &str =
    "package main\n\nfunc id[T interface{}](x T) T { return x }\n\nfunc main() { id[int](1) }\n";

#[derive(Clone, Debug)]
enum Driver {
    Go(Arc<LibraryCache>),
    Gccgo,
}

#[derive(Clone, Debug)]
pub struct GoToolchain {
    driver: Driver,
    program: String,
    /// The user's flags, but for the suspect ones.
    flags: Vec<String>,
    /// The compiler flags under test: `-gcflags` for go, `-O` for gccgo.
    suspect: Option<String>,
    env: Vec<(String, String)>,
    version: String,
}

impl GoToolchain {
    /// `None` if the command is no Go compiler. `command[0]` is an absolute path, and `cache` is a
    /// folder of this toolchain's own that outlives the run.
    pub fn detect(command: &[String], env: &[(String, String)], cache: &Path) -> Result<Option<Self>> {
        let (program, flags) = command.split_first().context("the command is empty")?;
        let folder = Folder::new()?;
        let first_line = |question: &str| -> Result<String> {
            let output = Command::new([program, question], &folder).envs(env).run()?;
            Ok(output.stdout_text().lines().next().unwrap_or_default().to_owned())
        };
        let found = |driver, version, (flags, suspect), env| {
            Ok(Some(Self { driver, program: program.clone(), flags, suspect, env, version }))
        };
        let version = first_line("--version")?;
        if version.split(' ').next().is_some_and(|name| name.contains("gccgo")) {
            return found(Driver::Gccgo, version, level::split_optimisation(flags), env.to_vec());
        }
        // `go` has no `--version`, so whatever answered is something else.
        let version = if version.is_empty() { first_line("version")? } else { String::new() };
        if !version.starts_with("go version ") {
            return Ok(None);
        }
        if version.contains("gccgo") {
            bail!("{program} only drives gccgo; name `gccgo` itself");
        }
        let defaults =
            GO_ENVIRONMENT.into_iter().filter(|(name, _)| env.iter().all(|(given, _)| given != name));
        let env =
            defaults.map(|(name, value)| (name.to_owned(), value.to_owned())).chain(env.to_vec()).collect();
        found(Driver::Go(Arc::new(LibraryCache::new(cache)?)), version, level::split_gcflags(flags), env)
    }

    pub fn version(&self) -> String {
        self.version.clone()
    }

    /// `go` or `gccgo`: a compiler cannot vouch for its own family.
    pub fn family(&self) -> &'static str {
        match self.driver {
            Driver::Go(_) => "go",
            Driver::Gccgo => "gccgo",
        }
    }

    /// The configurations to try, the plainest first.
    pub fn levels(&self) -> Vec<String> {
        match (&self.driver, &self.suspect) {
            (Driver::Go(_), None) => vec![level::DEFAULT.to_owned(), "-N -l".to_owned()],
            (Driver::Go(_), Some(flags)) => level::on_each_side(flags),
            (Driver::Gccgo, None) => vec!["-O0".to_owned(), "-O2".to_owned()],
            (Driver::Gccgo, Some(flags)) => vec![flags.clone()],
        }
    }

    /// The least that the toolchain must build and run.
    pub fn hello(&self) -> Program {
        Program::new(vec![Source::new("main.go", HELLO)], Some("ok\n".to_owned()))
    }

    /// The features that the compiler lacks. Only generics are younger than modules.
    pub fn unsupported(&self) -> Result<FeatureSet> {
        let (folder, probe) = (Folder::new()?, Program::new(vec![Source::new("main.go", GENERIC)], None));
        probe.write_sources(&folder)?;
        let mut unsupported = FeatureSet::EMPTY;
        for step in self.steps(level::DEFAULT, &probe, &folder, "probe")? {
            let output = Command::new(&step.argv, &folder).envs(&step.env).run()?;
            unsupported.insert_if(!output.succeeded(), Feature::GO_GENERIC);
        }
        Ok(unsupported)
    }

    /// The commands that leave the executable `output` in `folder`, which holds the program's files
    /// and is their working directory. With a relative `folder` they serve `repro.sh`: nothing is
    /// prepared, and `go` uses its usual cache.
    pub fn steps(&self, level: &str, program: &Program, folder: &Path, output: &str) -> Result<Vec<Step>> {
        let (level, module) = (Level::parse(level), Module::of(program));
        let Driver::Go(cache) = &self.driver else { return self.gccgo_steps(&level, &module, output) };
        let flags = [self.flags.clone(), level.go_flags(module.name.is_some())?].concat();
        let mut env = self.env.clone();
        if folder.is_absolute() {
            cache.fill(&self.program, &flags, &module.library_imports(), &self.env)?;
            env.extend(cache.lend(folder)?);
        }
        let mut argv = [&self.program, "build", "-o", output, "-ldflags=-w"].map(str::to_owned).to_vec();
        argv.extend(flags);
        argv.extend(if module.name.is_some() { vec![".".to_owned()] } else { module.files_of("") });
        Ok(vec![Step { argv, env }])
    }

    /// gccgo takes one package at a time, and finds the import `abi/caller0` in `abi/caller0.o`.
    fn gccgo_steps(&self, level: &Level<'_>, module: &Module<'_>, output: &str) -> Result<Vec<Step>> {
        let gccgo = |package: &str, rest: Vec<String>| -> Result<Step> {
            let own = [self.program.clone(), "-I.".to_owned(), "-Wno-psabi".to_owned()];
            let argv = [
                &own[..],
                &self.flags,
                &level.flags_for(Side::of(package))?,
                &module.files_of(package),
                &rest,
            ];
            Ok(Step { argv: argv.concat(), env: self.env.clone() })
        };
        let (mut steps, mut folders, mut objects) = (Vec::new(), Vec::new(), Vec::new());
        for package in module.libraries_in_order() {
            let path = module.import_path(package);
            let object = format!("{path}.o");
            folders.extend(path.rsplit_once('/').map(|(parent, _)| parent.to_owned()));
            steps.push(gccgo(
                package,
                vec![format!("-fgo-pkgpath={path}"), "-c".into(), "-o".into(), object.clone()],
            )?);
            objects.push(object);
        }
        steps.push(gccgo("", [objects, vec!["-o".to_owned(), output.to_owned()]].concat())?);
        folders.dedup();
        if !folders.is_empty() {
            let mkdir = ["mkdir", "-p", "--"].map(str::to_owned).into_iter();
            steps.insert(0, Step { argv: mkdir.chain(folders).collect(), env: Vec::new() });
        }
        Ok(steps)
    }
}

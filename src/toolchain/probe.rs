//! Learning a toolchain's flags, levels, target and features by building small programs.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use dissent_generators::probe::{self, Probe};
use dissent_generators::{Feature, FeatureSet, Source, Target};
use rayon::prelude::{IntoParallelIterator, ParallelIterator};
use serde::{Deserialize, Serialize};

use super::cache::remembered;
use super::{Toolchain, Traits};
use crate::console::say;
use crate::finding::{Setting, Verdict};
use crate::judge::{EXECUTABLE, Patience, Trial, Workspace};
use crate::process::{Command, Folder};
use crate::program::Program;
use crate::text::listed;

const USUAL_LEVELS: [&str; 6] = ["-O0", "-O1", "-O2", "-O3", "-Os", "-O"];
const USUAL_LIBRARIES: [&str; 2] = ["-lm", "-latomic"];
const LEVELS_PROGRAM: &str = include_str!("levels.c");
/// A compiler that fails now and then must not lose a level or a feature to chance.
const ATTEMPTS: usize = 3;

/// What the feature probes learn.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Support {
    /// Refused, or answered with another of the choices that the standard allows.
    pub unsupported: FeatureSet,
    /// The probe crashed the compiler, or was miscompiled.
    pub broken: FeatureSet,
}

impl Support {
    pub fn lacking(&self) -> FeatureSet {
        self.unsupported | self.broken
    }
}

impl From<Probe> for Program {
    fn from(probe: Probe) -> Self {
        Self::new(probe.sources, Some(probe.expected))
    }
}

impl Toolchain {
    /// The least that it must build and run.
    pub fn hello(&self) -> Program {
        self.go.as_ref().map_or_else(|| probe::hello(self.spec.freestanding).into(), |go| go.hello())
    }

    /// The program that probes these features.
    pub fn probe_program(&self, features: FeatureSet) -> Program {
        let target = self.traits.target.unwrap_or(Target::LP64);
        probe::program(features, &target, self.spec.freestanding).into()
    }

    /// Tries a program until it passes, but not for ever, and gives the last trial.
    pub fn attempt(&self, program: &Program, setting: &Setting) -> Result<Trial> {
        let workspace = Workspace::new(program)?;
        let mut trial = workspace.test(self, setting, Patience::Usual)?;
        for _ in 1..ATTEMPTS {
            if !trial.passed() && !trial.timed_out() {
                trial = workspace.test(self, setting, Patience::Usual)?;
            }
        }
        Ok(trial)
    }

    /// Whether hello-world works with these flags.
    pub fn accepts(&self, level: &str, flags: &[&str]) -> Result<bool> {
        Ok(self.attempt(&self.hello(), &Setting::at(level).with_flags(flags))?.passed())
    }

    /// Fails, with the command and its output, unless hello-world works at this level.
    fn ensure_works(&self, level: &str) -> Result<()> {
        let trial = self.attempt(&self.hello(), &Setting::at(level))?;
        if !trial.passed() {
            let (verb, advice) = match trial.run {
                Some(_) => ("run", "\nFor a cross compiler, give --runner or --compile-only."),
                None if self.compile_only || self.go.is_some() => ("build", ""),
                None => ("build", "\nFor a compiler that cannot link, give --compile-only."),
            };
            bail!("`{}` cannot {verb} hello-world:\n{}{advice}", self.name(), trial.transcript());
        }
        Ok(())
    }

    /// Learns the flags, the target and the levels. A reference needs fewer levels than a subject.
    pub fn probed(mut self, is_subject: bool) -> Result<Self> {
        if self.go.is_none() {
            let programs = format!("{:?}", probe::target_programs(self.spec.freestanding));
            let mode = format!("traits {} {:?}", self.compile_only, self.limits.compile.memory);
            self.traits = remembered(&[&mode, &self.digest.clone(), &programs], || self.find_traits())?;
            if !is_subject && self.is_gcc_or_clang() {
                self.levels = vec!["-O0".into(), "-O2".into()];
            } else if self.spec.levels.is_none() && self.spec.template.is_none() {
                self.levels =
                    remembered(&["levels apart", &self.digest, LEVELS_PROGRAM], || self.find_levels())?;
            }
        }
        if is_subject {
            // Hello-world failing at a level that the probes found is a finding, not a mistake.
            let checked = if self.spec.levels.is_some() { &self.levels[..] } else { &self.levels[..1] };
            checked.into_par_iter().try_for_each(|level| self.ensure_works(level))?;
            self.drop_refused_flags()?;
        }
        Ok(self)
    }

    /// One pool of flags can then serve every release of a compiler.
    fn drop_refused_flags(&mut self) -> Result<()> {
        let pool = &self.spec.optional_flags;
        if pool.is_empty() {
            return Ok(());
        }
        let refused: Vec<String> = remembered(&["refused flags", &self.digest, &pool.join("\n")], || {
            let refusal =
                |flag: &String| Ok((!self.accepts(&self.levels[0], &[flag])?).then(|| flag.clone()));
            pool.into_par_iter().map(refusal).filter_map(Result::transpose).collect()
        })?;
        if !refused.is_empty() {
            say(format_args!("{} does not take {}", self.name(), listed(&refused)));
        }
        self.spec.optional_flags.retain(|flag| !refused.contains(flag));
        Ok(())
    }

    /// Whether these flags let the compiler use instructions that this machine may lack, as the
    /// macros that it predefines tell.
    pub fn may_outrun_the_processor(&self, setting: &Setting) -> Result<bool> {
        let words = self.spec.command.iter().chain([&setting.level]).chain(&setting.flags);
        let machine: Vec<&str> = words
            .flat_map(|word| word.split(' '))
            .filter(|word| word.starts_with("-m") && *word != "-mllvm")
            .collect();
        if machine.is_empty() || !self.is_gcc_or_clang() || !self.spec.runner.is_empty() {
            return Ok(!machine.is_empty());
        }
        let macros = |flags: &[&str]| -> Result<BTreeSet<String>> {
            let argv = self.spec.program().iter().map(String::as_str).chain(flags.iter().copied());
            let folder = Folder::new()?;
            let command = Command::new(argv.chain(["-dM", "-E", "-xc", "/dev/null"]), &folder);
            let output = command.envs(&self.spec.env).limits(self.limits.compile).run()?;
            let text = output.stdout_text();
            let names = text.lines().filter_map(|line| line.split(' ').nth(1));
            Ok(names.filter(|name| !name.contains(char::is_lowercase)).map(str::to_owned).collect())
        };
        Ok(!macros(&machine)?.is_subset(&macros(&["-march=native"])?))
    }

    fn find_traits(&mut self) -> Result<Traits> {
        let level = self.levels[0].clone();
        let first = self.attempt(&self.hello(), &Setting::at(&level))?;
        let stops_early = self.spec.command.iter().any(|word| word == "-c" || word == "-S");
        let can_make_objects = self.spec.template.is_none() || self.spec.object_template.is_some();
        self.traits.lacks_a_linker =
            self.compile_only && can_make_objects && (stops_early || !first.passed());
        if !first.passed() {
            self.traits.reserves_memory = first.output.text().contains("Sanitizer");
            self.ensure_works(&level)?;
        }
        if self.spec.template.is_none() {
            let libraries = USUAL_LIBRARIES.into_iter().filter(|_| !self.traits.lacks_a_linker);
            let flags = ["-w", "-O0"].into_iter().chain(libraries).collect::<Vec<_>>();
            let taken = flags.into_par_iter().map(|flag| Ok(self.accepts("", &[flag])?.then_some(flag)));
            let taken: Vec<&str> = taken.filter_map(Result::transpose).collect::<Result<_>>()?;
            self.traits.can_be_quiet = taken.contains(&"-w");
            self.traits.takes_o0 = taken.contains(&"-O0");
            self.traits.libraries =
                taken.iter().filter(|flag| flag.starts_with("-l")).map(|flag| flag.to_string()).collect();
        }
        for source in probe::target_programs(self.spec.freestanding) {
            if self.traits.target.is_none() && !self.compile_only {
                let trial =
                    self.attempt(&Program::new(vec![source], None), &Setting::at(self.plainest_level()))?;
                self.traits.target = trial.passed().then(|| probe::read_target(&trial.printed())).flatten();
            }
        }
        // A compiler that gets those programs wrong is still worth a campaign.
        if self.traits.target.is_none() && (self.compile_only || self.spec.runner.is_empty()) {
            self.traits.target = Some(self.target_without_running()?).filter(Target::is_modelled);
        }
        Ok(self.traits.clone())
    }

    /// Fails, with the probe's commands and output, if the target is unknown or not one of our models.
    pub fn target(&self) -> Result<Target> {
        if let Some(target) = self.traits.target {
            return Ok(target);
        }
        let plainest = probe::target_programs(self.spec.freestanding).pop();
        let program = Program::new(plainest.into_iter().collect(), None);
        let trial = self.attempt(&program, &Setting::at(self.plainest_level()))?;
        bail!(
            "cannot tell the target of `{}`, or the generators cannot write for it. Its probe gave:\n{}",
            self.name(),
            trial.transcript()
        )
    }

    /// Reads the target from which array bounds are refused as negative. Byte order cannot change
    /// whether a program is accepted, and one that runs without a runner has the machine's.
    fn target_without_running(&self) -> Result<Target> {
        let first_true = |before: &str, expression: &str, values: &[u8]| -> Result<u8> {
            for value in values {
                let text = format!(
                    "{before} char fits[({expression}) == {value} ? 1 : -1];\nint main(void) {{ return 0; }}\n"
                );
                let program = Program::new(vec![Source::new("case.c", text)], None);
                if self.attempt(&program, &Setting::at(self.plainest_level()))?.passed() {
                    return Ok(*value);
                }
            }
            Ok(0)
        };
        let size = |name: &str, values: &[u8]| first_true("", &format!("sizeof({name})"), values);
        let align = |name: &str, values: &[u8]| {
            first_true(
                &format!("struct s {{ char c; {name} m; }};"),
                &format!("sizeof(struct s) - sizeof({name})"),
                values,
            )
        };
        let widest = align("long long", &[8, 4, 2, 1])?;
        let usual = "sizeof(short) == 2 && -2 >> 1 == -1 && (signed char)200 == -56";
        let is_usual = self.compile_only || first_true("", usual, &[1])? == 1;
        Ok(Target {
            char_is_signed: first_true("", "(char)-1 < 0", &[1])? == 1,
            big_endian: cfg!(target_endian = "big"),
            int_size: if is_usual { size("int", &[4, 2])? } else { 0 },
            long_size: size("long", &[8, 4])?,
            pointer_size: size("char *", &[8, 4, 2])?,
            scalar_align: if widest > 0 { widest } else { align("long", &[8, 4, 2, 1])? },
            long_double_size: size("long double", &[16, 8, 12, 4])?,
            long_double_align: align("long double", &[16, 8, 4, 2, 1])?,
        })
    }

    /// The usual levels that it accepts and that give different code.
    fn find_levels(&self) -> Result<Vec<String>> {
        let program = Program::new(vec![Source::new("case.c", LEVELS_PROGRAM)], None);
        // One folder for all, since its path may be in the debug information.
        let workspace = Workspace::new(&program)?;
        let code_at = |level: &'static str| -> Result<Option<(&'static str, Vec<u8>)>> {
            for _ in 0..ATTEMPTS {
                if workspace.build(self, &Setting::at(level), Patience::Usual)?.passed() {
                    return Ok(Some((level, std::fs::read(workspace.folder().join(EXECUTABLE))?)));
                }
            }
            Ok(self.accepts(level, &[])?.then(|| (level, level.into())))
        };
        let built = USUAL_LEVELS.into_iter().map(code_at).filter_map(Result::transpose);
        let built: Vec<(&'static str, Vec<u8>)> = built.collect::<Result<_>>()?;
        // Temporary names and dates make some compilers' output differ a little from build to build.
        let distance = |one: &[u8], other: &[u8]| {
            (one.len() == other.len())
                .then(|| one.iter().zip(other).filter(|(one, other)| one != other).count())
        };
        let noise = match built.first() {
            Some((level, code)) => code_at(level)?.and_then(|(_, again)| distance(code, &again)).unwrap_or(0),
            None => 0,
        };
        let first_with = |code: &[u8]| {
            built
                .iter()
                .find(|(_, other)| distance(code, other).is_some_and(|bytes| bytes <= noise * 2))
                .map(|(level, _)| *level)
        };
        let mut levels: Vec<&str> = built
            .iter()
            .filter(|(level, code)| first_with(code) == Some(level))
            .map(|(level, _)| *level)
            .collect();
        match (levels.as_mut_slice(), built.last()) {
            ([] | ["-O0"], _) => levels = vec![""],
            // A compiler with one optimizer calls it `-O`.
            ([_, only], Some(("-O", code))) if first_with(code) == Some(only) => *only = "-O",
            _ => {}
        }
        if !self.traits.takes_o0 && levels != [""] {
            levels.insert(0, "");
        }
        Ok(levels.into_iter().map(str::to_owned).collect())
    }

    /// Which features it has. The probes run on first use.
    pub fn support(&self) -> Result<&Support> {
        if let Some(support) = self.support.get() {
            return Ok(support);
        }
        if let Some(go) = &self.go {
            let unsupported = remembered(&["go features", &self.digest], || go.unsupported())?;
            return Ok(self.support.get_or_init(|| Support { unsupported, ..Support::default() }));
        }
        let all = probe::probed();
        let question = format!("features {} {:?}", self.compile_only, self.probe_program(all));
        let features: Vec<Feature> = all.iter().collect();
        let support = remembered(&[&question, &self.digest], || self.find_support(&features))?;
        Ok(self.support.get_or_init(|| support))
    }

    fn find_support(&self, features: &[Feature]) -> Result<Support> {
        let mut support = Support::default();
        let program = self.probe_program(FeatureSet::of(features));
        let setting = Setting::at(self.plainest_level());
        match features {
            [] => {}
            [feature] => match self.attempt(&program, &setting)?.verdict() {
                None => {}
                Some(Verdict::RejectsValid) => support.unsupported.insert(*feature),
                Some(Verdict::WrongCode) if probe::is_a_choice(*feature) => {
                    support.unsupported.insert(*feature)
                }
                Some(_) => support.broken.insert(*feature),
            },
            _ if Workspace::new(&program)?.test(self, &setting, Patience::Usual)?.passed() => {}
            _ => {
                // Compilers that lack one feature lack many, and then quarters take fewer builds than halves.
                let parts: Vec<_> = features.chunks(features.len().div_ceil(4)).collect();
                for part in
                    parts.into_par_iter().map(|part| self.find_support(part)).collect::<Result<Vec<_>>>()?
                {
                    support.unsupported |= part.unsupported;
                    support.broken |= part.broken;
                }
            }
        }
        Ok(support)
    }

    /// The sets of sanitizer flags that work, each for a build of its own.
    pub fn sanitizers(&self) -> Result<Vec<Vec<String>>> {
        if !self.is_gcc_or_clang() || !self.spec.runner.is_empty() {
            return Ok(Vec::new());
        }
        remembered(&["sanitizers", &self.digest], || {
            let sets = ["-fsanitize=address,undefined,float-cast-overflow", "-fsanitize=memory"];
            let working = sets.into_par_iter().map(|set| {
                let flags = [set, "-fno-sanitize-recover=all"];
                Ok(self.accepts("-O0", &flags)?.then(|| flags.map(str::to_owned).to_vec()))
            });
            working.filter_map(Result::transpose).collect()
        })
    }
}

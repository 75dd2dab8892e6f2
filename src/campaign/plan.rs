//! Which generators each subject gets, and the profile that they write for.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use dissent_generators::{Feature, FeatureSet, Generator, GoOptions, Language, Profile, Standard};

use super::external::{CSMITH, External};
use crate::config::Config;
use crate::console::warn;
use crate::judge::Bench;
use crate::text::nearest;

/// A case of `lang` is the cheapest and finds the most; one of `abi-c` needs a reference's builds too.
const USUAL_TURNS: [Generator; 7] = {
    use Generator::{AbiC, AbiGo, Lang, Smith};
    [Smith, Lang, AbiC, Lang, Smith, Lang, AbiGo]
};

/// gccgo takes ten times as long as `go` over a function, and its link costs no more.
const GCCGO_KILOBYTES: u16 = 8;

/// A generator that the user named.
#[derive(Clone, Debug)]
pub enum Choice {
    Own(Generator),
    External(Arc<External>),
}

impl Choice {
    pub fn named(name: &str, config: &Config) -> Result<Self> {
        if let Some(generator) = Generator::named(name) {
            return Ok(Self::Own(generator));
        }
        let names = Generator::ALL
            .map(Generator::name)
            .into_iter()
            .chain([CSMITH])
            .chain(config.generator.keys().map(String::as_str));
        match External::named(name, config)? {
            Some(external) => Ok(Self::External(Arc::new(external))),
            None => bail!(
                "there is no generator `{name}`; the nearest is `{}`",
                nearest(name, names).unwrap_or_default()
            ),
        }
    }
}

/// What the user asks of the programs.
#[derive(Clone, Debug, Default)]
pub struct Wishes {
    /// Empty for all of ours that suit the subject.
    pub generators: Vec<Choice>,
    pub standard: Option<Standard>,
    pub focus: FeatureSet,
    pub without: FeatureSet,
    pub kilobytes: Option<u16>,
    pub go: Option<GoOptions>,
}

#[derive(Clone, Debug)]
pub enum Producer {
    Own(Generator, Box<Profile>),
    External(Arc<External>),
}

impl Producer {
    pub fn name(&self) -> &str {
        match self {
            Self::Own(generator, _) => generator.name(),
            Self::External(external) => &external.name,
        }
    }
}

impl Wishes {
    pub fn is_only_for_go(&self) -> bool {
        !self.generators.is_empty()
            && self.generators.iter().all(|choice| matches!(choice, Choice::Own(Generator::AbiGo)))
    }

    /// The profile with these wishes applied to what a target and its compilers allow.
    pub fn applied_to(&self, generator: Generator, base: Profile) -> Profile {
        let is_too_new = |feature: &Feature| {
            feature.language() == Language::C && self.standard.is_some_and(|last| feature.standard() > last)
        };
        let without = base.without | self.without | Feature::all().filter(is_too_new).collect();
        let of_its_language = |set: FeatureSet| {
            set.iter().filter(|feature| feature.language() == generator.language()).collect::<FeatureSet>()
        };
        Profile {
            without: if generator.language() == Language::Go { of_its_language(without) } else { without },
            focus: of_its_language(if self.focus.is_empty() { base.focus } else { self.focus } - without),
            kilobytes: self.kilobytes.unwrap_or(base.kilobytes),
            go: self.go.clone().filter(|_| generator.language() == Language::Go),
            ..base
        }
    }

    fn profile(&self, generator: Generator, bench: &Bench) -> Result<Profile> {
        let (subject, usual) = (&bench.subject, Profile::default());
        let mut without = subject.support()?.lacking() | subject.spec.without;
        if generator == Generator::AbiC {
            match bench.pairing()? {
                Some(pairing) => {
                    without |= pairing.partner.support()?.lacking();
                    without |= "long-double"
                        .parse::<Feature>()
                        .into_iter()
                        .filter(|_| !bench.shares_target(&pairing.partner))
                        .collect();
                }
                None if subject.compile_only => {}
                None => warn(format_args!(
                    "no reference links with {}, so abi-c tests it against itself",
                    subject.name()
                )),
            }
        }
        let target = if subject.go.is_some() { usual.target } else { subject.target()? };
        let is_slow = subject.family == "gccgo" && self.go.is_none();
        let kilobytes =
            subject.spec.kilobytes.unwrap_or(if is_slow { GCCGO_KILOBYTES } else { usual.kilobytes });
        // A mature optimizer takes so long over a case that the units which are costly to evaluate pay.
        let is_mature = generator == Generator::Smith && subject.is_gcc_or_clang();
        let focus = if is_mature { Generator::OPTIMIZER_FOCUS } else { FeatureSet::EMPTY };
        Ok(self.applied_to(
            generator,
            Profile { target, without, focus, freestanding: subject.spec.freestanding, kilobytes, ..usual },
        ))
    }

    /// The generators that suit the subject, which take turns by seed.
    pub fn producers(&self, bench: &Bench) -> Result<Vec<Producer>> {
        let subject = &bench.subject;
        let all = USUAL_TURNS.map(Choice::Own);
        let mut producers = Vec::new();
        for choice in if self.generators.is_empty() { &all[..] } else { &self.generators } {
            match choice {
                Choice::Own(generator) if generator.language() == subject.language() => {
                    producers.push(Producer::Own(*generator, Box::new(self.profile(*generator, bench)?)));
                }
                Choice::External(external) if external.name != CSMITH || subject.go.is_none() => {
                    producers.push(Producer::External(Arc::clone(external)))
                }
                _ => {}
            }
        }
        ensure!(!producers.is_empty(), "none of the generators writes the language of `{}`", subject.name());
        for feature in (self.focus & subject.support()?.lacking()).iter() {
            warn(format_args!(
                "{} does not support `{feature}`, so --focus cannot bring it in",
                subject.name()
            ));
        }
        Ok(producers)
    }
}

//! Everything that decides a case's bytes, and the case id that spells it in one word.

use std::fmt;
use std::str::FromStr;

use arbitrary::Unstructured;
use data_encoding::BASE32_DNSSEC;
use serde::{Deserialize, Serialize};

use crate::draw::Draw;
use crate::{Feature, FeatureSet, GoOptions, Language, SharedCase, Source, Target, Trigger, abi_c, c, go};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Generator {
    Smith,
    Lang,
    AbiC,
    AbiGo,
}

impl Generator {
    pub const ALL: [Self; 4] = [Self::Smith, Self::Lang, Self::AbiC, Self::AbiGo];

    /// The focus that gives `smith` the most work for vectorizers and instruction selectors.
    pub const OPTIMIZER_FOCUS: FeatureSet = FeatureSet::of(&[Feature::LOOP, Feature::VECTOR]);

    pub fn name(self) -> &'static str {
        match self {
            Self::Smith => "smith",
            Self::Lang => "lang",
            Self::AbiC => "abi-c",
            Self::AbiGo => "abi-go",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|generator| generator.name() == name)
    }

    /// Rises whenever a recipe comes to give other bytes.
    pub fn version(self) -> u32 {
        match self {
            Self::Smith => c::smith::VERSION,
            Self::Lang => c::lang::VERSION,
            Self::AbiC => abi_c::VERSION,
            Self::AbiGo => go::VERSION,
        }
    }

    pub fn language(self) -> Language {
        if self == Self::AbiGo { Language::Go } else { Language::C }
    }

    /// A small valid case for any bytes: the entry point for `cargo fuzz`.
    pub fn arbitrary_case(
        self,
        profile: &Profile,
        bytes: &mut Unstructured<'_>,
    ) -> arbitrary::Result<SharedCase> {
        let mut script = Some(Draw::scripted(bytes)?);
        let profile = Profile { kilobytes: 1, ..profile.clone() };
        // Stream 0 only chooses the swarm, so the bytes go to the first unit.
        let mut streams =
            |unit| script.take_if(|_| unit > 0).unwrap_or_else(|| Draw::seeded(self.name(), 0, unit));
        Ok(self.generate(&profile, &mut streams))
    }

    fn generate(self, profile: &Profile, streams: Streams<'_>) -> SharedCase {
        match self {
            Self::Smith => c::smith::generate(profile, streams),
            Self::Lang => c::lang::generate(profile, streams),
            Self::AbiC => abi_c::generate(profile, streams),
            Self::AbiGo => go::generate(profile, streams),
        }
    }
}

/// Gives stream 0 for choices about the whole case, and stream `n` for its `n`th unit.
pub(crate) type Streams<'a> = &'a mut dyn FnMut(u64) -> Draw;

/// What to generate for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub target: Target,
    /// Never emitted: unsupported, outside the standard asked for, or switched off.
    pub without: FeatureSet,
    /// Always switched on, and drawn more often.
    pub focus: FeatureSet,
    /// Use no library, only `void dissent_put(int byte)`, and end the output with the line `end`.
    pub freestanding: bool,
    /// Units are added until the source is about this large.
    pub kilobytes: u16,
    pub go: Option<GoOptions>,
}

impl Profile {
    pub fn allows(&self, feature: Feature) -> bool {
        !self.without.contains(feature)
    }
}

/// What gcc 12 and current clang share on x86-64.
impl Default for Profile {
    fn default() -> Self {
        Self {
            target: Target::LP64,
            without: c::vocabulary::NOT_SHARED,
            focus: FeatureSet::EMPTY,
            freestanding: false,
            kilobytes: 48,
            go: None,
        }
    }
}

/// Displays as, and parses from, a case id such as `smith.1.42` or `lang.1.7.0g0k2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub generator: Generator,
    pub seed: u64,
    pub profile: Profile,
    pub mutes: Vec<Trigger>,
}

const HEADER_PREFIX: &str = "dissent case ";

impl Recipe {
    pub fn new(generator: Generator, seed: u64) -> Self {
        Self { generator, seed, profile: Profile::default(), mutes: Vec::new() }
    }

    pub fn generate(&self) -> SharedCase {
        self.clone().generate_and_trim()
    }

    /// Also forgets the mutes that the case did not hold, which keeps its id short.
    pub fn generate_and_trim(&mut self) -> SharedCase {
        let mut streams = |unit| Draw::seeded(self.generator.name(), self.seed, unit);
        let case = self.generator.generate(&self.profile, &mut streams);
        let (case, held) = case.without(&self.mutes).unwrap_or((case, Vec::new()));
        self.mutes = held.into_iter().map(|at| self.mutes[at].clone()).collect();
        case
    }

    /// The sources of this recipe's case, each C or Go file under a comment that holds the id.
    pub fn labelled_sources(&self, case: &SharedCase) -> Vec<Source> {
        let header = format!("/* {HEADER_PREFIX}{self} */\n");
        let mut sources = case.sources();
        for source in &mut sources {
            if source.name.ends_with(".c") || source.name.ends_with(".go") {
                source.text.insert_str(0, &header);
            }
        }
        sources
    }

    /// The recipe named in the first line of a generated file, if there is one.
    pub fn from_header(source: &str) -> Option<Result<Self, IdError>> {
        let (_, rest) = source.lines().next()?.split_once(HEADER_PREFIX)?;
        Some(rest.split_whitespace().next()?.parse())
    }
}

/// The part of an id after the seed. What has its default value takes one zero byte.
#[derive(Serialize, Deserialize)]
struct Settings {
    without: Option<FeatureSet>,
    target: Option<Target>,
    mutes: Vec<Trigger>,
    focus: FeatureSet,
    kilobytes: Option<u16>,
    freestanding: bool,
    go: Option<GoOptions>,
}

/// More than the trailing zeros that an id can leave out.
const MOST_TRIMMED: usize = 64;

impl fmt::Display for Recipe {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (profile, usual) = (&self.profile, Profile::default());
        let settings = Settings {
            without: (profile.without != usual.without).then_some(profile.without),
            target: (profile.target != usual.target).then_some(profile.target),
            mutes: self.mutes.clone(),
            focus: profile.focus,
            kilobytes: (profile.kilobytes != usual.kilobytes).then_some(profile.kilobytes),
            freestanding: profile.freestanding,
            go: profile.go.clone(),
        };
        let mut bytes = postcard::to_allocvec(&settings).map_err(|_| fmt::Error)?;
        while bytes.pop_if(|last| *last == 0).is_some() {}
        write!(out, "{}.{}.{}", self.generator.name(), self.generator.version(), self.seed)?;
        if bytes.is_empty() { Ok(()) } else { write!(out, ".{}", BASE32_DNSSEC.encode(&bytes)) }
    }
}

#[derive(Debug, thiserror::Error, PartialEq, Eq)]
pub enum IdError {
    #[error("`{}` is not a case id, which looks like `smith.1.42`", .0.escape_debug())]
    Malformed(String),
    #[error(
        "this case comes from version {theirs} of `{generator}`, and this is version {ours}; \
         use the program stored in the finding's original/ folder"
    )]
    OtherVersion { generator: &'static str, theirs: u32, ours: u32 },
}

impl FromStr for Recipe {
    type Err = IdError;

    fn from_str(id: &str) -> Result<Self, IdError> {
        let malformed = || IdError::Malformed(id.to_owned());
        let mut parts = id.splitn(4, '.');
        let mut part = || parts.next().unwrap_or_default();
        let generator = Generator::named(part()).ok_or_else(malformed)?;
        let theirs = part().parse().map_err(|_| malformed())?;
        if theirs != generator.version() {
            return Err(IdError::OtherVersion {
                generator: generator.name(),
                theirs,
                ours: generator.version(),
            });
        }
        let seed = part().parse().map_err(|_| malformed())?;
        let mut bytes = BASE32_DNSSEC.decode(part().as_bytes()).map_err(|_| malformed())?;
        bytes.extend([0; MOST_TRIMMED]);
        let settings: Settings = postcard::from_bytes(&bytes).map_err(|_| malformed())?;
        let usual = Profile::default();
        let profile = Profile {
            target: Some(settings.target.unwrap_or(usual.target))
                .filter(Target::is_modelled)
                .ok_or_else(malformed)?,
            without: settings.without.unwrap_or(usual.without),
            focus: settings.focus,
            freestanding: settings.freestanding,
            kilobytes: settings.kilobytes.unwrap_or(usual.kilobytes),
            go: settings.go,
        };
        Ok(Self { generator, seed, profile, mutes: settings.mutes })
    }
}

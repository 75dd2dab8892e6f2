//! The flags that shape the generated programs.

use std::num::NonZeroU16;

use anyhow::{Result, ensure};
use dissent_generators::{Feature, FeatureSet};

use super::go_options::GoArgs;
use super::tools::ToolArgs;
use crate::campaign::plan::{Choice, Wishes};
use crate::config::{Config, Dialect};

#[derive(clap::Args)]
#[command(next_help_heading = "Programs")]
pub struct WishArgs {
    /// smith, lang, abi-c, abi-go, csmith, or one of dissent.toml [default: ours for the subject's language]
    #[arg(long, env = "DISSENT_GENERATOR", value_delimiter = ',', value_name = "NAME")]
    pub generator: Vec<String>,
    /// Use no feature of a later dialect of C
    #[arg(long, env = "DISSENT_STD", value_name = "DIALECT")]
    std: Option<Dialect>,
    /// Put this feature in every case, and draw it more often
    #[arg(long, env = "DISSENT_FOCUS", value_delimiter = ',', value_name = "FEATURE")]
    focus: Vec<Feature>,
    /// Never use this feature
    #[arg(long, env = "DISSENT_WITHOUT", value_delimiter = ',', value_name = "FEATURE")]
    without: Vec<Feature>,
    /// The size of a case's source [default: 48]
    #[arg(long, env = "DISSENT_KILOBYTES", value_name = "N")]
    kilobytes: Option<NonZeroU16>,
    #[command(flatten)]
    go: GoArgs,
}

/// Flags win over the file.
fn either<'a, T>(flags: &'a [T], in_file: &'a [T]) -> &'a [T] {
    if flags.is_empty() { in_file } else { flags }
}

impl WishArgs {
    pub fn wishes(&self, config: &Config, tools: &ToolArgs) -> Result<Wishes> {
        let names = either(&self.generator, &config.generators);
        let found =
            names.iter().filter_map(|name| tools.unless_missing(Choice::named(name, config)).transpose());
        let generators: Vec<Choice> = found.collect::<Result<_>>()?;
        ensure!(names.is_empty() || !generators.is_empty(), "none of the generators is installed");
        let focus = FeatureSet::of(either(&self.focus, &config.focus));
        let without = FeatureSet::of(either(&self.without, &config.without));
        let standard = self.std.or(config.std).map(Into::into);
        for feature in focus.iter() {
            ensure!(!without.contains(feature), "`{feature}` is both in focus and switched off");
            let is_too_new = feature.language() == dissent_generators::Language::C
                && standard.is_some_and(|last| feature.standard() > last);
            ensure!(!is_too_new, "`{feature}` is in focus, but is not in the dialect asked for");
        }
        Ok(Wishes {
            generators,
            standard,
            focus,
            without,
            kilobytes: self.kilobytes.map(u16::from),
            go: self.go.options()?,
        })
    }
}

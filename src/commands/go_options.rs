//! The flags that shape `abi-go` cases.

use anyhow::{Result, bail};
use clap::value_parser;
use dissent_generators::GoOptions;

/// More would take `go build` minutes for one case.
const MOST_FUNCTIONS: usize = 20_000;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Go cases")]
pub struct GoArgs {
    /// Pairs of a caller and a checker package [default: 2]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    go_packages: Option<u8>,
    /// Functions in each package [default: 96]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    go_functions: Option<u16>,
    /// The most parameters of a function [default: 16]
    #[arg(long, value_name = "N")]
    go_parameters: Option<u8>,
    /// The most results of a function [default: 7]
    #[arg(long, value_name = "N")]
    go_results: Option<u8>,
    /// Keep only these packages, such as 0,2-4
    #[arg(long, value_name = "LIST", value_parser = parse_mask)]
    go_package_mask: Option<Mask>,
    /// Keep only these functions of each package, such as 0,2-4
    #[arg(long, value_name = "LIST", value_parser = parse_mask)]
    go_function_mask: Option<Mask>,
    /// Tag every checker with //go:NAME
    #[arg(long, value_name = "NAME", value_parser = parse_pragma)]
    go_pragma: Option<String>,
}

#[derive(Clone, Debug, Default)]
struct Mask(Vec<u16>);

impl GoArgs {
    /// `None` if no flag departs from the defaults, which keeps case ids short.
    pub fn options(&self) -> Result<Option<GoOptions>> {
        let usual = GoOptions::default();
        let options = GoOptions {
            packages: self.go_packages.unwrap_or(usual.packages),
            functions: self.go_functions,
            parameters: self.go_parameters.unwrap_or(usual.parameters),
            results: self.go_results.unwrap_or(usual.results),
            package_mask: self.go_package_mask.clone().unwrap_or_default().0,
            function_mask: self.go_function_mask.clone().unwrap_or_default().0,
            pragma: self.go_pragma.clone(),
        };
        let (packages, functions) = (usize::from(options.packages), options.functions_at(usual_size()));
        if packages * functions > MOST_FUNCTIONS {
            bail!(
                "{packages} packages of {functions} functions are over the limit of {MOST_FUNCTIONS} functions a case"
            );
        }
        for (what, mask, count) in
            [("package", &options.package_mask, packages), ("function", &options.function_mask, functions)]
        {
            if let Some(past) = mask.iter().find(|kept| usize::from(**kept) >= count) {
                bail!(
                    "--go-{what}-mask names {past}, but the {what}s are 0 to {}; raise --go-{what}s",
                    count - 1
                );
            }
        }
        Ok((options != usual).then_some(options))
    }
}

fn usual_size() -> u16 {
    dissent_generators::Profile::default().kilobytes
}

fn parse_mask(text: &str) -> Result<Mask, String> {
    let mut kept = std::collections::BTreeSet::new();
    for part in text.split(',') {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        match (first.trim().parse::<u16>(), last.trim().parse::<u16>()) {
            (Ok(first), Ok(last)) if first <= last => kept.extend(first..=last),
            _ => return Err("expected numbers and rising ranges, such as 0,2-4".to_owned()),
        }
    }
    Ok(Mask(kept.into_iter().collect()))
}

fn parse_pragma(text: &str) -> Result<String, String> {
    let name = text.trim_start_matches("//").trim_start_matches("go:");
    let is_word =
        !name.is_empty() && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if is_word { Ok(name.to_owned()) } else { Err("expected one word, such as registerparams".to_owned()) }
}

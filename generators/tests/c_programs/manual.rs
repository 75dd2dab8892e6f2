//! The manual's list of features comes from the code's own table.

use std::path::Path;

use dissent_generators::{Feature, probe};

const START: &str = "| Feature | Dialect | Probe | Meaning |\n";

/// Run with `UPDATE_DOCS=1` to write the table anew.
#[test]
fn the_table_of_features_is_current() {
    let row = |feature: Feature| {
        let probe = match (probe::probed().contains(feature), probe::is_a_choice(feature)) {
            (true, true) => "choice",
            (true, false) => "yes",
            _ => "",
        };
        format!("| `{feature}` | {:?} | {probe} | {} |\n", feature.standard(), feature.label())
    };
    let table: String =
        [START, "|---|---|---|---|\n"].map(String::from).into_iter().chain(Feature::all().map(row)).collect();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/features.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let (introduction, listed) = page.split_at(page.find(START).unwrap());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, [introduction, &table].concat()).unwrap();
    }
    assert_eq!(listed, table);
}

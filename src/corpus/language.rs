//! The little that the runner knows of a language: its files, its comments and its hello-world.

#[derive(Debug, PartialEq, Eq)]
pub struct Language {
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    /// Starts a comment that runs to the end of the line. With `//` comes `/* */`.
    pub comment: &'static str,
    /// The families whose newest members are the default references.
    pub references: &'static [&'static str],
    /// Prints `ok`. `None` where the toolchain's own probes tell.
    pub hello: Option<&'static str>,
}

pub static C: Language =
    Language { name: "C", extensions: &["c"], comment: "//", references: &["gcc", "clang"], hello: None };

pub static GO: Language =
    Language { name: "Go", extensions: &["go"], comment: "//", references: &["go", "gccgo"], hello: None };

static CPP: Language = Language {
    name: "C++",
    extensions: &["cc", "cpp", "cxx"],
    comment: "//",
    references: &["g++", "clang++"],
    hello: Some("#include <iostream>\nint main() { std::cout << \"ok\\n\"; }\n"),
};

static FORTRAN: Language = Language {
    name: "Fortran",
    extensions: &["f90", "f95", "f03", "f08", "f", "F90", "F"],
    comment: "!",
    references: &["gfortran", "flang", "flang-new"],
    hello: Some("print '(a)', 'ok'\nend\n"),
};

pub static ALL: [&Language; 4] = [&C, &GO, &CPP, &FORTRAN];

impl Language {
    pub fn of(file_name: &str) -> Option<&'static Self> {
        let (_, extension) = file_name.rsplit_once('.')?;
        ALL.into_iter().find(|language| language.extensions.contains(&extension))
    }
}

//! A folder with a corpus in it, and the program run there.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

/// gcc alone, at one level.
pub const GCC: &str = "--subject gcc --levels=-O1 --reference gcc";

pub struct Desk(TempDir);

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A C program under these comment lines.
pub fn program(directives: &str, body: &str) -> String {
    let comments: String = directives.lines().map(|line| format!("// {line}\n")).collect();
    format!("{comments}#include <stdio.h>\nint main(void) {{ {body}; return 0; }}\n")
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("it's a desk ").tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn case(&self, name: &str, directives: &str, body: &str) -> &Self {
        self.write(&format!("corpus/{name}"), program(directives, body))
    }

    /// A compiler that is a shell script.
    pub fn compiler(&self, name: &str, script: &str) -> &Self {
        self.write(name, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn run(&self, line: &str) -> Ran {
        let output = std::process::Command::new(env!("CARGO_BIN_EXE_dissent"))
            .current_dir(self.0.path())
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
            .args(shlex::split(line).unwrap())
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub fn results(&self, flags: &str) -> Vec<Value> {
        let ran = self.run(&format!("corpus --json {flags}"));
        let report: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{}", ran.stderr));
        report["results"].as_array().unwrap().clone()
    }

    /// Each case's name starts with the statuses that it must get, in order, joined by `+`.
    pub fn expect_statuses_as_named(&self, flags: &str) {
        let mut by_case = BTreeMap::<_, Vec<_>>::new();
        for result in self.results(flags) {
            by_case.entry(result["case"].as_str().unwrap().to_owned()).or_default().push(result);
        }
        assert_eq!(by_case.len(), fs::read_dir(self.path("corpus")).unwrap().count());
        for (case, results) in by_case {
            let statuses: Vec<_> = results.iter().map(|result| result["status"].as_str().unwrap()).collect();
            assert_eq!(statuses.join("+"), case.split('_').next().unwrap(), "{results:#?}");
        }
    }
}

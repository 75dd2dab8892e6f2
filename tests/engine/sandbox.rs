//! A folder to run `dissent` in, and compilers with planted faults.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const PRINTS_SIX: &str = "int printf(const char *, ...);\nint main(void) {\n    int a = 5;\n    printf(\"%d\\n\", a ^ 3);\n    return 0;\n}\n";

/// `holds PATTERN` asks about the sources, and `rewrite SED` miscompiles them.
const PRELUDE: &str = r#"
here=$(dirname "$0")
sources=; for word; do case $word in *.c) sources="$sources $word" ;; esac; done
[ -n "$sources" ] || exec $backend "$@"
holds() { grep -qE -e "$1" $sources; }
given() { case " $arguments " in *" $1 "*) ;; *) false ;; esac; }
arguments=$*
script=
rewrite() { script="$script$1;"; }
"#;
const POSTLUDE: &str = r#"
[ -n "$script" ] || exec $backend "$@"
for word; do
    shift
    case $word in *.c) sed -E "$script" "$word" >"planted_${word##*/}"; word=planted_${word##*/} ;; esac
    set -- "$@" "$word"
done
exec $backend "$@"
"#;

pub struct Sandbox(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(output: std::process::Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(
            self.stderr.contains(words) || self.stdout.contains(words),
            "no `{words}` in {}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }

    /// One field of every finding that was met.
    pub fn each(&self, field: &str) -> Vec<String> {
        let text =
            |finding: &Value| finding[field].as_str().map_or(finding[field].to_string(), str::to_owned);
        self.json()["findings"].as_array().unwrap().iter().map(text).collect()
    }
}

impl Sandbox {
    /// Its path has a space, a quote and another script, so that every test meets them.
    pub fn new() -> Self {
        let sandbox = Self(tempfile::Builder::new().prefix("it's 試 ").tempdir().unwrap());
        fs::create_dir(sandbox.path("tmp")).unwrap();
        sandbox.write("six.c", PRINTS_SIX);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `cp` writes it: a descriptor of ours could linger in another test's child, and make it "busy".
    pub fn script(&self, name: &str, text: &str) {
        self.write("script.new", text);
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        let copy = Command::new("cp").arg(self.path("script.new")).arg(self.path(name)).status();
        assert!(copy.unwrap().success());
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Makes `./mycc` a gcc with these faults.
    pub fn plant(&self, faults: &str) {
        self.plant_in("gcc", faults);
    }

    pub fn plant_in(&self, backend: &str, faults: &str) {
        self.script("mycc", &format!("#!/bin/sh\nbackend={backend}{PRELUDE}{faults}{POSTLUDE}"));
    }

    /// A generator `tiny`, whose programs are quick to build.
    pub fn tiny_generator(&self, settings: &str) {
        self.script("tiny", "#!/bin/sh\nsed \"s/= 5/= $1/\" \"$(dirname \"$0\")/six.c\"\n");
        self.write(
            "dissent.toml",
            format!("generators = ['tiny']\n{settings}\n[generator.tiny]\ncommand = './tiny {{seed}}'\n"),
        );
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dissent"));
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path()).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("TMPDIR", self.path("tmp"));
        command.env("DISSENT_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command.envs([("DISSENT_REFERENCE", "gcc"), ("DISSENT_LEVELS", "-O0"), ("DISSENT_JOBS", "2")]);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs `dissent`, and checks that it leaves no scratch and no child.
    #[track_caller]
    pub fn run(&self, line: &str) -> Ran {
        let ran = Ran::of(self.command(line).output().unwrap());
        self.assert_clean();
        ran
    }

    #[track_caller]
    pub fn assert_clean(&self) {
        assert_eq!(fs::read_dir(self.path("tmp")).unwrap().count(), 0, "scratch is left");
        let is_ours = |entry: &fs::DirEntry| {
            fs::read_link(entry.path().join("cwd")).is_ok_and(|folder| folder.starts_with(self.path("tmp")))
        };
        assert_eq!(
            fs::read_dir("/proc").into_iter().flatten().flatten().filter(is_ours).count(),
            0,
            "a child is left"
        );
    }

    pub fn finding(&self, signature: &str) -> Value {
        serde_json::from_str(&self.read(&format!("findings/{signature}/finding.json"))).unwrap()
    }

    /// The exit status of a finding's `repro.sh`, with this as `$CC`.
    pub fn repro(&self, signature: &str, compiler: &str) -> Option<i32> {
        let mut script = Command::new("sh");
        script.arg(format!("findings/{signature}/repro.sh")).current_dir(self.0.path()).env("CC", compiler);
        script.output().unwrap().status.code()
    }

    pub fn wait_for(&self, name: &str) {
        let started = Instant::now();
        while !self.path(name).exists() {
            assert!(started.elapsed() < Duration::from_secs(120), "{name} never appeared");
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

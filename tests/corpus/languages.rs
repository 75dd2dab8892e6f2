//! The runner with Go and Fortran.

use crate::desk::Desk;

#[test]
fn fortran_with_gfortran_against_flang() {
    let sum = "print '(i0)', sum([1, 2, 3])\nend\n";
    let desk = Desk::new();
    desk.write("corpus/passed_open.f90", sum)
        .write("corpus/failed_check.f90", format!("! CHECK: 7\n{sum}"))
        .write("corpus/failed_open.F90", "#ifdef __GFORTRAN__\nprint '(a)', 'other'\n#endif\nend\n")
        .write("corpus/passed_module/z.f90", "module z\ninteger :: n = 5\nend module\n")
        .write(
            "corpus/passed_module/a.f90",
            "! UNITS: z.f90 a.f90\n! STDOUT: 5\nuse z\nprint '(i0)', n\nend\n",
        )
        .case("unsupported_other-language.c", "EXIT: 0", "")
        .expect_statuses_as_named("--subject gfortran --levels=-O2 --reference flang-new-19");
}

#[test]
fn each_subject_takes_the_cases_of_its_language() {
    let main = "package main\nfunc main() { println(6 * 7) }\n";
    Desk::new()
        .write("corpus/passed_check.go", format!("// CHECK-STDERR: 42\n{main}"))
        .write("corpus/failed_check.go", format!("// CHECK-STDERR: 41\n{main}"))
        .write("corpus/passed_error.go", "package main\nfunc main() { x := 1 } // CHECK-ERROR: not used\n")
        .write("corpus/passed_module/go.mod", "module case\ngo 1.18\n")
        .write("corpus/passed_module/part/part.go", "package part\nfunc N() int { return 5 }\n")
        .write(
            "corpus/passed_module/main.go",
            "// UNITS: main.go\n// CHECK-STDERR: 5\npackage main\nimport \"case/part\"\nfunc main() { println(part.N()) }\n",
        )
        .case("passed_c.c", "EXIT: 0", "")
        .write("dissent.toml", "[toolchain.go]\nlevels = ['default']\n[toolchain.tcc]\n")
        .expect_statuses_as_named("");
}

int printf(const char *, ...);
union S1 { _Float16 a[3]; float b; };

void f(union S1 p0) {
    if (p0.a[0] != (_Float16)11.5) printf("f: p0.a[0]: expected (_Float16)11.5, got %.3f\n", (double)p0.a[0]);
    if (p0.a[1] != (_Float16)12.5) printf("f: p0.a[1]: expected (_Float16)12.5, got %.3f\n", (double)p0.a[1]);
    if (p0.a[2] != (_Float16)13.5) printf("f: p0.a[2]: expected (_Float16)13.5, got %.3f\n", (double)p0.a[2]);
}

import pytest
from habits.checking import check, fixed


@pytest.mark.parametrize("function", [
    "int «f»(int x) { cout << x; }",
    "ll «f»(int x) { if (x > 0) return 1; }",
    "bool «f»(int x) { for (int i = 2; i < x; i++) if (x % i == 0) return false; }",
    "int «f»(int x) { if (x > 0) return 1; else if (x < 0) return -1; }",
    "int «f»(int x) { if (x == 0) return 0; f(x - 1); }",
    "int «f»(int x) { if (x == 0) return 1; if (x == 1) return 1; f(x - 1); }",
    "void *«f»(int x) { cout << x; }",
    "auto «f» = [](int x) -> int { cout << x; };",
    "auto «f» = [](int x) { if (x) return 1; };",
    "template <class T> T «f»(T x) { while (true) { if (x) break; return x; } }",
    "struct S { int «g»() { cout << 1; } }; void f(int) { S().g(); }",
    "void f(int x) { if (x) return; cout << x; }",
    "typedef void none; none f(int x) { cout << x; }",
    "auto f = [](int x) { if (x) return; cout << x; };",
    "auto f(int x) { if (x) return cout << 1, void(); cout << x; }",
    "auto f(int x) { if (x) return (void)(cout << 1); cout << x; }",
    "auto f = [](auto x) { if (x > 1) return x ? x.a() : x.b(); if (x) return; cout << x; };",
    "int f(int x) { if (x) return 1; else return 2; }",
    "int f(int x) { if (x > 0) return 1; if (x <= 0) return 2; }",
    "int f(int x) { if (x == 1) return 5; if (x == 2) return 7; }",
    "int f(int x) { while (true) { if (x++ > 9) return x; } }",
    "int f(int x) { if (x) return 1; assert(false); }",
    "int f(int x) { if (x) return 1; exit(0); }",
    "int f(int x) { switch (x) { case 1: return 2; default: return 3; } }",
    "struct S { S() { cout << 1; } }; int unused() {} void f(int) { S s; }",
])  # fmt: skip
def test_missing_return(function):
    check("missing-return", f"{function} @@ f(n);")


def test_void_is_offered_only_if_no_caller_needs_a_value():
    function = "int «f»(int x) { cout << x; } @@"
    assert "void f(int x)" in fixed("missing-return", function + "if (n) f(n);")
    assert fixed("missing-return", function + "cout << f(n);") is None
    assert fixed("missing-return", "int f(int);" + function + "f(n);") is None

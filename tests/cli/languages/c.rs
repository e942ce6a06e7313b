//! Tests of C and C++ sources, built compatibly with the compilers of old judges.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use super::{GBK_COMMENT, create_directory_with_sample, replay_source};
use crate::support::{CommandOutput, create_cpp_source, run_command};

/// A statement that prints the answers to the sample. It needs `stdio.h`.
const PRINT_ANSWERS: &str = r#"puts("Case 1: 9\nCase 2: -1");"#;

fn replay_unsanitized(name: &str, source: impl AsRef<[u8]>) -> CommandOutput {
    replay_source(name, source, "--no-sanitize")
}

#[test]
#[ignore = "needs a C++ compiler"]
fn cpp_written_for_visual_cpp_or_old_gcc_is_accepted() {
    let visual_cpp_source = create_cpp_source(&["scanf-s", "int64", "global-index", "i64d"])
        .replace("int main()", "void main(int argc, char* argv[])")
        .replace("    return 0;\n}", "    return;\n}");
    replay_source("a.cpp", format!("#include \"stdafx.h\"\n{visual_cpp_source}"), "")
        .assert_exit_code(0);
    let create_source = |globals: &str| {
        format!(
            "#include <iostream>\nusing namespace std; {globals} int main() {{ {PRINT_ANSWERS} }}"
        )
    };
    let output =
        replay_source("a.Cpp", create_source("// void main()\n"), "--no-sanitize --verbose");
    output
        .assert_exit_code(0)
        .assert_output_contains("-O2 -DONLINE_JUDGE")
        .assert_stdout_excludes("A judge must offer");
    replay_unsanitized("a.cpp", create_source("int data[1]; auto x = data[0];"))
        .assert_exit_code(0);
    replay_unsanitized("a.cpp", create_source("typedef long long __int64; __int64 x = INT_MAX;"))
        .assert_exit_code(0);
    replay_unsanitized("a.cc", create_source("int move[4], x = move[0];"))
        .assert_exit_code(0)
        .assert_output_contains("must offer C++98");
    let conflicting_globals =
        create_source("int time, clock[2], clone, random = time + clock[clone];");
    replay_unsanitized(
        "a.cpp",
        format!("#include <map>\n#include <cstdlib>\n{conflicting_globals}"),
    )
    .assert_exit_code(0);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn headers_and_names_of_other_compilers_are_supported() {
    let create_source = |preamble: &str, last_statement: &str| {
        format!("{preamble}\nint main() {{ {PRINT_ANSWERS} {last_statement}; }}")
    };
    replay_unsanitized("a.cpp", create_source("#include <conio.h>\n#include <stdio.h>", "getch()"))
        .assert_exit_code(0);
    let math_name_conflicts =
        "#include <stdio.h>\n#include <math.h>\nint x1, y1; struct P { int y0; P() : y0(1) {} };";
    replay_unsanitized("a.cpp", create_source(math_name_conflicts, "y1 = sqrt(P().y0)"))
        .assert_exit_code(0);
    replay_unsanitized("a.c", create_source("#include <stdio.h>\n#include <math.h>\nint y1;", ""))
        .assert_exit_code(0);
    let bits_preamble = "#include <bits/stdc++.h>\nusing namespace std;";
    replay_unsanitized(
        "a.cpp",
        create_source(bits_preamble, "return gcd(2, 3) - 1 + queue<int>().size()"),
    )
    .assert_exit_code(0);
    let cpp20_source =
        create_source("#include <cstdio>\n#include <set>", "return std::set<int>().contains(1)");
    replay_unsanitized("a.cpp", cpp20_source)
        .assert_exit_code(0)
        .assert_output_contains("A judge must offer C++20.");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn precompiled_headers_are_cached_and_never_change_build_result() {
    let create_source = |preamble: &str| {
        format!(
            "{preamble}\n#include <cstdio>\n#include <cassert>\nint main() {{ {PRINT_ANSWERS} assert(0); }}"
        )
    };
    let directory =
        create_directory_with_sample("a.cpp", create_source("// A comment may come first."));
    directory.write_file("quiet.cpp", create_source("#define NDEBUG"));
    directory.write_file("lib/cassert", "#define assert(x)\nint included_once;");
    // A compiler wrapper that logs its arguments.
    directory.write_file("c++", "echo \"$@\" >>log; exec $REAL \"$@\"");
    let replay_with_cache = |cache: &str, arguments: &str| {
        directory.write_file("log", "");
        let mut command = directory.create_command(&format!(
            "replay sample.in {arguments} --no-sanitize --shrink-time 1ms"
        ));
        command.env("REAL", std::env::var("CXX").unwrap_or("c++".into())).env("CXX", "sh c++");
        run_command(command.env("HOLEDOX_CACHE", cache))
    };
    let find_precompiled_header = || {
        let mut names =
            directory.read_files("cache").into_iter().map(|(name, _)| format!("cache/{name}"));
        names.find(|name| name.ends_with(".gch"))
    };
    // Asserts that the last run built once, and whether that build used a precompiled header.
    let assert_single_build = |uses_precompiled_header: bool| {
        let log = directory.read_file("log");
        let builds: Vec<_> = log.lines().filter(|line| line.ends_with("-lm")).collect();
        assert_eq!(builds.len(), 1, "{log}");
        assert_eq!(builds[0].contains("cache/headers"), uses_precompiled_header, "{log}");
    };
    let arguments = "a.cpp --flags -Ilater";
    replay_with_cache("cache", arguments)
        .assert_exit_code(1)
        .assert_output_contains("assert(0) fails");
    directory
        .run_shell(
            "until ls cache/headers/*/*.gch; do ls cache/headers/*/*.h || exit; sleep 0.1; done",
        )
        .assert_exit_code(0);
    replay_with_cache("cache", arguments)
        .assert_exit_code(1)
        .assert_output_contains("a.cpp:4: assert(0) fails");
    assert_single_build(true);

    replay_with_cache("cache", "quiet.cpp --flags -Ilater").assert_exit_code(0);
    directory.run_shell("mv lib later").assert_exit_code(0);
    replay_with_cache("cache", arguments).assert_exit_code(0);
    assert_single_build(false);
    directory.run_shell("rm -r later").assert_exit_code(0);

    let header = find_precompiled_header().unwrap();
    directory.write_file(&header, "damaged").write_file(header.trim_end_matches(".gch"), "damaged");
    replay_with_cache("cache", arguments)
        .assert_exit_code(1)
        .assert_output_contains("assert(0) fails");
    assert_eq!(find_precompiled_header(), None);
    for unusable_cache in ["", "sample.in/cache"] {
        replay_with_cache(unusable_cache, arguments)
            .assert_exit_code(1)
            .assert_output_contains("assert(0) fails");
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn full_cache_evicts_only_oldest_headers() {
    let directory = create_directory_with_sample(
        "a.cpp",
        format!("#include <cstdio>\nint main() {{ {PRINT_ANSWERS} }}"),
    );
    let get_entry_path = |digit: &str| format!("cache/headers/{0}-{0}", digit.repeat(16));
    let entries =
        [(get_entry_path("1"), 2), (get_entry_path("2"), 1), ("cache/headers/mine".into(), 3)];
    for (entry_path, age_days) in entries {
        fs::create_dir_all(directory.get_path(&entry_path)).unwrap();
        let header_path = directory.get_path(&format!("{entry_path}/holedox-prelude.h.gch"));
        File::create(header_path).unwrap().set_len(600 << 20).unwrap();
        let modified_time = SystemTime::now() - Duration::from_hours(24 * age_days);
        File::open(directory.get_path(&entry_path)).unwrap().set_modified(modified_time).unwrap();
    }
    directory
        .run_shell("HOLEDOX_CACHE=cache holedox replay sample.in a.cpp --no-sanitize")
        .assert_exit_code(0);
    assert!(!directory.get_path(&get_entry_path("1")).exists());
    assert!(directory.get_path(&get_entry_path("2")).exists());
    assert!(directory.get_path("cache/headers/mine").exists());
}

#[test]
#[ignore = "needs a C compiler"]
fn old_c_exits_with_status_0_unless_it_returns_another() {
    for source in [
        format!("#ifdef ONLINE_JUDGE\nmain() {{ {PRINT_ANSWERS} }}\n#endif"),
        format!("#include <stdio.h>\nvoid main() {{ {PRINT_ANSWERS} }}"),
        format!(
            "#include <string.h>\nint index; main() {{ for (__int64 i = 0; !i; i++) {PRINT_ANSWERS} }}"
        ),
    ] {
        replay_unsanitized("-a.c", source).assert_exit_code(0);
    }
    let imitates_shell_error =
        "#include <stdio.h>\nint main() { fputs(\"not found\", stderr); return 127; }";
    replay_unsanitized("a.c", imitates_shell_error)
        .assert_exit_code(1)
        .assert_output_contains("runtime-error");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn error_that_no_compatibility_build_resolves_is_reported() {
    replay_unsanitized(
        "a.cpp",
        "#include \"stdafx.h\"\n// %I64d\nint main() { auto x = 1; oops; }",
    )
    .assert_exit_code(2)
    .assert_output_contains("我的 解法/a.cpp:3:26: error");
}

#[test]
#[ignore = "needs a C compiler"]
fn flags_are_interpreted_as_in_shell() {
    let directory = create_directory_with_sample(
        "src/a.c",
        "#include <mine.h>\nint main() { int idle; answer(); }",
    );
    directory.write_file("lib/mine.h", "void answer(void);");
    directory.write_file(
        "mine.c",
        format!("#include <stdio.h>\nvoid answer(void) {{ {PRINT_ANSWERS} }}"),
    );
    directory.run_shell("${CC:-cc} -c mine.c && ar rc lib/libmine.a mine.o").assert_exit_code(0);
    directory
        .run_holedox("replay sample.in src/a.c --flags '-I lib -L lib -lmine -static'")
        .assert_exit_code(0);
    let strict_build =
        directory.run_holedox("replay sample.in src/a.c --flags '-I lib -Wall -Werror'");
    strict_build.assert_exit_code(2).assert_output_contains("unused variable");
}

#[test]
#[ignore = "needs a C compiler"]
fn multibyte_character_ending_in_backslash_byte_gives_no_false_verdict() {
    let create_source = |comment: &[u8]| {
        [b"#include <stdio.h>\nint main() { //", comment, PRINT_ANSWERS.as_bytes(), b"\n}"].concat()
    };
    let shift_jis = create_source(b"\x95\x5c\r\n");
    replay_unsanitized("a.c", &shift_jis)
        .assert_exit_code(2)
        .assert_output_contains("line 2")
        .assert_output_contains("--encoding");
    replay_source("a.c", &shift_jis, "--encoding shift_jis").assert_exit_code(0);
    replay_unsanitized("a.c", create_source(b"\x95\x5c\n// more\n")).assert_exit_code(0);
    replay_unsanitized("a.c", create_source(GBK_COMMENT)).assert_exit_code(0);
    let text = format!("\u{feff}{}", String::from_utf8(create_source(b"\r\n")).unwrap());
    replay_unsanitized("a.c", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
        .assert_exit_code(0);
}

#[test]
#[ignore = "needs a GCC that was built with iconv"]
fn input_charset_flag_delegates_decoding_to_compiler() {
    let source_parts =
        [b"#include <stdio.h>\nint main() { //\x95\x5c\n", PRINT_ANSWERS.as_bytes(), b"}"];
    replay_source("a.c", source_parts.concat(), "--flags -finput-charset=cp932")
        .assert_exit_code(0);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn class_is_confined() {
    super::assert_class_is_confined("a.cpp", include_str!("../../../examples/right.cpp"), |path| {
        format!(
            "#include <cstdio>\nint main() {{ if (!freopen({path:?}, \"r\", stdin)) return perror(0), 1;
            for (int c; (c = getchar()) != EOF;) putchar(c); }}"
        )
    });
}

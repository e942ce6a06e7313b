//! Tests of Rust sources.

use super::{GBK_COMMENT, assert_evidence, replay_source};

const PRINT_ANSWERS: &str = r#"println!("Case 1: 9\nCase 2: -1");"#;

#[test]
fn rust_is_compiled_and_compile_errors_are_reported() {
    replay_source("a b.rs", "fn main() { println!(\"Case 1: 77\") }", "--verbose")
        .assert_exit_code(1)
        .assert_output_contains("Case 1: 77")
        .assert_output_contains("Built rustc -O");
    replay_source("a.rs", [b"//", GBK_COMMENT, b"fn main() { oops }"].concat(), "")
        .assert_exit_code(2)
        .assert_output_contains("cannot find value `oops`")
        .assert_output_contains("我的 解法/a.rs:2:13");
}

#[test]
fn panic_in_worker_thread_fails_only_if_answers_are_missing() {
    let create_source = |first_statement: &str| {
        let worker = "std::thread::spawn(|| vec![0; 3][std::env::args().len() + 4])";
        format!("fn main() {{ {first_statement}\n_ = {worker}.join(); }}")
    };
    let output = replay_source("a.rs", create_source(""), "--json");
    assert_evidence(output, "runtime-error", "我的 解法/a.rs", 2, "index 5 is outside 0..2");
    replay_source("a.rs", create_source(PRINT_ANSWERS), "").assert_exit_code(0);
}

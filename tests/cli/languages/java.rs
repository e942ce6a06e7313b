//! Tests of Java sources and commands.

use super::{GBK_COMMENT, assert_evidence, create_directory_with_sample, replay_source};
use crate::support::{TestDirectory, apply_replacements};

const CORRECT_SOURCE: &str = include_str!("../../../examples/Right.java");

#[test]
#[ignore = "needs a JDK"]
fn java_runs_under_any_class_name() {
    let packaged_source =
        [b"package poj.snake; // public class Decoy", GBK_COMMENT, CORRECT_SOURCE.as_bytes()]
            .concat();
    replay_source("poj 1324.java", packaged_source, "--verbose")
        .assert_exit_code(0)
        .assert_output_contains("Right.java");
    replay_source(
        "a.java",
        CORRECT_SOURCE.replace("public class Right", "class Helper {} class Other"),
        "",
    )
    .assert_exit_code(0);
    let (prefix, suffix) = CORRECT_SOURCE.split_once("class Right").unwrap();
    let named_in_gbk = [prefix.as_bytes(), b"class \xc9\xdf", suffix.as_bytes()].concat();
    replay_source("a.java", &named_in_gbk, "")
        .assert_exit_code(2)
        .assert_output_contains("我的 解法/a.java:")
        .assert_output_contains("--encoding");
    replay_source("a.java", &named_in_gbk, "--encoding gbk").assert_exit_code(0);
}

/// Returns the correct solver with a static array of `mebibytes` MiB.
fn create_source_with_array(mebibytes: u32) -> String {
    let table = format!("class Right {{ static byte[] held = new byte[{mebibytes} << 20];");
    CORRECT_SOURCE.replace("class Right {", &table)
}

#[test]
#[ignore = "needs a JDK"]
fn java_memory_limit_applies_to_heap_and_online_judge_property_is_set() {
    replay_source("Right.java", create_source_with_array(45), "").assert_exit_code(0);
    replay_source("Right.java", create_source_with_array(70), "")
        .assert_exit_code(1)
        .assert_output_contains("memory-limit");
    replay_source("a.java", include_str!("../../programs/Guarded.java"), "").assert_exit_code(0);
}

#[test]
#[ignore = "needs a JDK"]
fn set_of_arrays_gets_advice_on_hash_code() {
    let source = apply_replacements(
        CORRECT_SOURCE,
        &[
            ("BitSet seen = new BitSet()", "java.util.Set<int[]> seen = new java.util.HashSet<>()"),
            ("seen.get(next)", "seen.contains(new int[] {next})"),
            ("seen.set(next)", "seen.add(new int[] {next})"),
        ],
    );
    let directory = TestDirectory::new();
    directory.write_file("Right.java", source);
    let finding = directory
        .run_holedox("fuzz Right.java --seed 1 --memory-limit 16 --shrink-time 1ms --json")
        .get_only_finding();
    assert_eq!(finding["cause"], "states-revisited", "{finding}");
    assert!(finding["advice"].to_string().contains("hashCode"), "{finding}");
}

#[test]
#[ignore = "needs a JDK"]
fn jvm_that_cannot_start_gives_no_verdict() {
    let directory = create_directory_with_sample("Right.java", CORRECT_SOURCE);
    directory.run_shell("mkdir out && javac -d out Right.java").assert_exit_code(0);
    directory
        .run_holedox("replay sample.in -- java -Xms256m -XX:+UseG1GC -cp lib.jar:out Right")
        .assert_exit_code(0);
    directory
        .run_holedox("replay sample.in -- java Right")
        .assert_exit_code(2)
        .assert_output_contains("Could not find or load main class");
    directory
        .run_holedox("replay sample.in -- java -Xss1k -cp out Right")
        .assert_exit_code(2)
        .assert_output_contains("did not start");
}

#[test]
#[ignore = "needs a JDK"]
fn exception_in_worker_thread_is_located_in_user_source() {
    let output =
        replay_source("Threaded.java", include_str!("../../programs/Threaded.java"), "--json");
    let file = "我的 解法/Threaded.java";
    assert_evidence(output, "runtime-error", file, 52, "ArrayIndexOutOfBoundsException");
    let prints_stack_trace = "class Right { static { new Exception(\"debug\").printStackTrace(); }";
    replay_source("a.java", CORRECT_SOURCE.replace("class Right {", prints_stack_trace), "")
        .assert_exit_code(0);
}

#[test]
#[ignore = "needs a JDK"]
fn jvm_options_change_neither_output_nor_memory_limit() {
    let directory = create_directory_with_sample("Right.java", create_source_with_array(70));
    directory
        .write_file("fits/Right.java", CORRECT_SOURCE)
        .run_shell("javac Right.java && javac fits/Right.java")
        .assert_exit_code(0);
    let replay_command = "holedox replay sample.in --shrink-time 1ms";
    for variable in ["_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"] {
        let replay_command =
            format!("{variable}='-Xmx2g -XX:+UseG1GC -verbose:gc' {replay_command}");
        directory
            .run_shell(&format!("{replay_command} -- java Right"))
            .assert_exit_code(1)
            .assert_output_contains("memory-limit");
        directory
            .run_shell(&format!("{replay_command} -- java -cp fits Right"))
            .assert_exit_code(0);
    }
    directory
        .run_shell(&format!("{replay_command} -- java -Xmx2g Right"))
        .assert_exit_code(1)
        .assert_output_contains("memory-limit");
    directory
        .run_shell(&format!(
            "{replay_command} -- java -XX:+UseLargePages -Xverify:none -cp fits Right"
        ))
        .assert_exit_code(0);
}

#[test]
#[ignore = "needs a JDK"]
fn main_method_validity_follows_installed_java_version() {
    let version = TestDirectory::new().run_shell("javac -version 2>&1").stdout;
    let mut numbers = version.split([' ', '.', '-', '\n']).flat_map(str::parse::<u32>);
    let is_java_25_or_later = numbers.next().unwrap() >= 25;
    let body = r#"{ System.out.println("Case 1: 9\nCase 2: -1"); }"#;
    let runtime_error = (1, "runtime-error");
    let compile_error = (2, "does not compile");
    for (source, is_valid_since_25, failure) in [
        (format!("class A {{ static void main(String[] a) {body} }}"), true, runtime_error),
        (format!("public class A {{ void main() {body} }}"), true, runtime_error),
        (format!("public class Node {{}}\nvoid main() {body}"), true, compile_error),
        (
            format!("class A {{ private static void main(String[] a) {body} }}"),
            false,
            runtime_error,
        ),
        (format!("class A {{ public static void mane(String[] a) {body} }}"), false, compile_error),
    ] {
        let (exit_code, message) =
            if is_valid_since_25 && is_java_25_or_later { (0, "") } else { failure };
        replay_source("a.java", source, "")
            .assert_exit_code(exit_code)
            .assert_output_contains(message);
    }
}

#[test]
#[ignore = "needs a JDK"]
fn class_is_confined() {
    super::assert_class_is_confined(
        "Main.java",
        include_str!("../../../examples/Right.java"),
        |path| {
            format!(
            "import java.nio.file.*; class Main {{ public static void main(String[] x) throws Exception {{
            Files.createTempFile(null, null); Files.copy(Paths.get({path:?}), System.out); }} }}"
        )
        },
    );
}

//! Tests that no output overwrites or corrupts a file of the user.

use crate::support::{SAMPLE_ANSWERS, SAMPLE_INPUT, TestDirectory};

#[test]
fn output_never_overwrites_input_other_output_or_unrelated_file() {
    let directory = TestDirectory::new();
    directory
        .write_file("c.in", SAMPLE_INPUT)
        .write_file("c.ans", SAMPLE_ANSWERS)
        .write_file("sol.cpp", "int main() {}");
    directory
        .write_file("a.out", "\x7fELF\0")
        .write_file("page.svg", "<html>")
        .write_file("sub/log", "old\n");
    directory.write_file("locked.in", SAMPLE_INPUT).write_file("grades.csv", "name,grade\nAnn,A\n");
    directory
        .write_file("logo.svg", "<svg xmlns='x'/>")
        .write_file("unit.xml", "<testsuites name=\"mine\"/>");
    directory.write_file(
        "marked.csv",
        "solver,verdict,passed,seconds,memory_mib,a,grade\nx,accepted,1,0,1,accepted,A\n",
    );
    directory.write_file("notes.in", "to do").write_file("notes.out", "done");
    let link_script =
        "ln c.in hard.svg; ln -s c.in soft.svg; ln -s new dangling; ln -s x/../loop loop";
    directory.run_shell(&format!("{link_script}; chmod a-w locked.in")).assert_exit_code(0);
    let original_files = directory.read_files("");
    for (command, reason) in [
        ("show c.in --svg c.in", "which this command reads"),
        ("show c.in --svg hard.svg", "which this command reads"),
        ("show c.in --svg soft.svg", "which this command reads"),
        ("show --svg sub/../c.in <c.in", "which this command reads"),
        ("validate . >>c.ans", "which this command reads"),
        ("judge astar --data c.in --csv c.ans", "which this command reads"),
        ("solve c.in >>c.in", "which this command reads"),
        ("gen -o new --answers sub/../new", "the same file"),
        ("gen -o new --answers dangling", "the same file"),
        ("gen --answers c.ans >>c.ans", "standard output goes to the same file"),
        ("gen -o c.ans --answers c.in", "not an input file"),
        ("gen -o sol.cpp", "not an input file"),
        ("gen --answers a.out", "not an answer file"),
        ("show c.in --svg page.svg", "not an SVG image"),
        ("show c.in --svg logo.svg", "not an SVG image"),
        ("judge astar --data c.in --csv grades.csv", "not a CSV table"),
        ("judge astar --data c.in --csv marked.csv", "may have been edited"),
        ("replay c.in --junit unit.xml", "not a JUnit report"),
        ("gen -o notes.in", "not an input file"),
        ("gen --answers notes.out", "not an answer file"),
        ("gen -o locked.in", "read-only"),
        ("gen -o loop", "a loop"),
        ("gen -o new/", "names a directory"),
        ("export --format plain -o new/..", "--force"),
    ] {
        directory
            .run_shell(&format!("holedox {command}"))
            .assert_exit_code(2)
            .assert_output_contains(reason);
        assert_eq!(directory.read_files(""), original_files, "{command}");
    }
}

#[test]
fn rewritten_output_follows_symlink_and_keeps_permissions() {
    let directory = TestDirectory::new();
    directory.run_shell("touch cases; chmod 640 cases; ln -s cases link").assert_exit_code(0);
    for seed in [1, 2] {
        directory
            .run_holedox(&format!("gen --seed {seed} --cases 3 -o link --answers answers"))
            .assert_exit_code(0);
        directory.run_holedox("show cases --svg picture").assert_exit_code(0);
        directory.run_holedox("judge astar --data cases --csv table").assert_exit_code(0);
        directory.run_holedox("replay cases --junit report").assert_exit_code(0);
    }
    assert_eq!(
        directory.read_file("cases"),
        directory.run_holedox("gen --seed 2 --cases 3").stdout
    );
    directory
        .run_shell("test -L link && ls -l cases")
        .assert_exit_code(0)
        .assert_output_contains("-rw-r-----");
}

#[test]
fn failed_write_preserves_symlink_target() {
    let directory = TestDirectory::new();
    directory.write_file("a.in", SAMPLE_INPUT);
    directory
        .run_shell("ln -s a.in link; trap '' XFSZ; ulimit -f 1; holedox gen -o link")
        .assert_exit_code(2);
    assert_eq!(directory.read_files(""), [("a.in".into(), SAMPLE_INPUT.into())]);
}

#[test]
fn redirected_stream_is_appended_to_and_not_truncated() {
    let directory = TestDirectory::new();
    let command = "holedox gen --seed 1 --cases 2";
    let cases = directory.run_holedox("gen --seed 1 --cases 2").stdout;
    for script in [
        format!("echo a >log; {command} -o /dev/stdout >>log; echo z >>log"),
        format!("{{ echo a; {command} -o /dev/stdout; echo z; }} >log"),
        format!("echo a >log; {command} -o /dev/fd/3 3>>log; echo z >>log"),
        format!("{{ echo a; {command} -o /dev/stdout | cat; echo z; }} >log"),
    ] {
        directory.run_shell(&script).assert_exit_code(0);
        assert_eq!(directory.read_file("log"), format!("a\n{cases}z\n"), "{script}");
    }
}

//! Builds Java solvers, limits their heap and parses their stack traces.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::executor::process::{ProcessSpec, run_process};
use crate::executor::{ExecutionError, ExecutionResult, ExitKind, Limits, MIB};
use crate::toolchain::build::{
    BuildContext, BuildPlan, COPY_DIRECTORY_NAME, join_arguments, split_arguments,
};
use crate::toolchain::debugger::DebugTarget;
use crate::toolchain::diagnostics::{CrashReport, SourceLocator};
use crate::toolchain::interface::{Environment, Toolchain, get_program_name, query_tool};
use crate::toolchain::patterns::{parse_index_error, skip_to_line_containing};
use crate::toolchain::runtime::{Runtime, check_startup};
use crate::toolchain::source::write_with_parents;
use crate::util::cancellation::CancellationToken;
use crate::util::files::{format_write_error, get_parent_directory};
use crate::util::pattern::{capture_groups, get_regex};

const CLASS_PATH_FLAGS: [&str; 3] = ["-cp", "-classpath", "--class-path"];
const STARTUP_ERRORS: &[&str] = &[
    "Error occurred during initialization of",
    "Could not create the Java Virtual Machine",
    "Could not find or load main class",
    "java.lang.UnsupportedClassVersionError",
    " jarfile ",
    "no main manifest attribute",
    "error: compilation failed",
];

/// Captures the name in the declaration of a public type.
const PUBLIC_TYPE_PATTERN: &str = concat!(
    r"\bpublic\s+(?:(?:final|abstract|strictfp)\s+)*",
    r"(?:class|enum|record|interface)\s+([\w$\x{80}-\x{10ffff}]+)",
);
/// Captures an exception's name and message, without the thread and the package.
const EXCEPTION_PATTERN: &str = r#"\A(?:.*Exception in thread ".*?" )?(?:[\w$]+\.)*(.*)"#;
const INDEX_ERROR_PATTERN: &str = r"Index (?<index>-?\d+) out of bounds for length (?<length>\d+)";

/// The entry for the name `main` in the constant pool of a class file: a tag, a length and the text.
const MAIN_NAME_CONSTANT: &str = "\x01\x00\x04main";
/// The descriptor of a method that takes `String[]` and returns `void`.
const MAIN_DESCRIPTOR: &str = "([Ljava/lang/String;)V";

const MIN_HEAP_MIB: u64 = 8;
const MAX_STACK_MIB: u64 = 1024;
/// The young generation is small, so that a single array can fill most of the heap.
const HEAP_TO_YOUNG_GENERATION_RATIO: u64 = 8;
/// The memory that the JVM may use besides the program's heap and stack.
const JVM_MEMORY_OVERHEAD: u64 = 1024 * MIB;

pub struct Java;

impl Toolchain for Java {
    fn get_required_tools(&self) -> &'static str {
        "a JDK (javac and java)"
    }

    fn create_build_plans(&self, context: &BuildContext) -> Result<Vec<BuildPlan>> {
        let class_directory = context.directory.join("classes");
        // The javac of JDK 8 does not create the output directory.
        fs::create_dir_all(&class_directory)
            .with_context(|| format_write_error(&class_directory))?;
        let file_stems = find_file_stem_candidates(&context.source.strip_comments());
        file_stems.into_iter().map(|stem| create_plan(context, &class_directory, stem)).collect()
    }

    fn locate_installation(&self) -> Vec<PathBuf> {
        let settings = query_tool(&["javac", "-J-XshowSettings:properties", "-version"]);
        // The home of JDK 8 is its subdirectory `jre`.
        let home = capture_groups(get_regex(r"(?m)java\.home = (.*?)(?:/jre)?$"), &settings);
        home.map(|[home]| Path::new(home).join("bin/javac")).into_iter().collect()
    }

    fn get_environment(&self) -> Environment {
        &[
            // A class name, and therefore a file name, may contain non-ASCII letters.
            ("LC_ALL", "C.UTF-8"),
            // An online judge sets none of these. They could raise the memory limit or add output.
            ("_JAVA_OPTIONS", ""),
            ("JAVA_TOOL_OPTIONS", ""),
            ("JDK_JAVA_OPTIONS", ""),
        ]
    }

    fn get_quick_flags(&self) -> &'static str {
        "-proc:none -g:none -Xlint:none -J-XX:TieredStopAtLevel=1"
    }

    fn get_debug_flags(&self) -> &'static str {
        "-g"
    }

    /// jdb cannot redirect a program's stdin, so it gets a `java` of its own that does.
    fn create_debug_command(&self, target: &DebugTarget) -> Result<Vec<OsString>> {
        let (main_class, java_command) =
            target.run_command.split_last().context("the command is empty")?;
        let java_command = join_arguments(java_command);
        let input_path = target.input_path.to_string_lossy();
        let script = format!(
            "#!/bin/sh\nexec {java_command} -DONLINE_JUDGE=true \"$@\" < {}\n",
            shell_words::quote(&input_path)
        );
        let script_path = target.build_directory.join("bin/java");
        write_with_parents(&script_path, script.as_bytes())?;
        #[cfg(unix)]
        fs::set_permissions(&script_path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;

        let main_class = main_class.to_string_lossy();
        // jdb looks for a source below the directories of its package.
        let package_depth = main_class.matches('.').count();
        let source_path = path::absolute(target.source_path)?;
        let source_root = source_path.ancestors().nth(package_depth + 1).unwrap_or(&source_path);
        let source_roots =
            env::join_paths([source_root, &target.build_directory.join(COPY_DIRECTORY_NAME)])?;
        // The connector's syntax has no quoting, so it gets the directory as the current one.
        let mut command = vec!["env".into(), "-C".into(), target.build_directory.into()];
        command.extend(["jdb".into(), "-sourcepath".into(), source_roots, "-connect".into()]);
        command.push(format!("com.sun.jdi.CommandLineLaunch:home=.,main={main_class}").into());
        Ok(command)
    }

    fn detect_runtime(&self, command: &[OsString]) -> Option<Box<dyn Runtime>> {
        if get_program_name(&command[0]) == "java" { Some(Box::new(Jvm)) } else { None }
    }

    fn parse_crash_report(&self, stderr: &str, locator: &SourceLocator) -> Option<CrashReport> {
        let report = skip_to_line_containing("Exception in thread \"", stderr)?;
        let root_cause = report.rsplit_once("\nCaused by: ").map_or(report, |(_, cause)| cause);
        let [exception] = capture_groups(get_regex(EXCEPTION_PATTERN), root_cause)?;
        let message = exception
            .split_once(':')
            .and_then(|(name, _)| parse_index_error(INDEX_ERROR_PATTERN, exception, Some(name)))
            .unwrap_or_else(|| exception.into());

        let frame_regex = get_regex(r"^\tat (.+)\((.+):(\d+)\)");
        let library_regex = get_regex(r"^(javax?|jdk|sun)\.");
        let trace = root_cause.lines().filter_map(|frame_line| {
            let [method, file, line] = capture_groups(frame_regex, frame_line)?;
            if library_regex.is_match(method) { None } else { locator.resolve_location(file, line) }
        });
        Some(CrashReport::new(ExitKind::UncaughtException, trace, message))
    }
}

/// Returns the names that the file containing `code` may need to have. javac requires the name of
/// the top-level public class, and the pattern cannot distinguish that from nested classes.
fn find_file_stem_candidates(code: &str) -> Vec<String> {
    let declarations = get_regex(PUBLIC_TYPE_PATTERN).captures_iter(code);
    let mut names = declarations.map(|groups| groups[1].to_owned()).collect_vec();
    // Since Java 25, `void main()` needs no enclosing class. The class is then named after the file.
    if names.is_empty() || code.contains("void main()") {
        names.push("Main".into());
    }
    names.into_iter().unique().collect()
}

/// Returns a plan that compiles a copy of the source named `file_stem` into `class_directory`.
fn create_plan(
    context: &BuildContext,
    class_directory: &Path,
    file_stem: String,
) -> Result<BuildPlan> {
    let source = context.source;
    let content =
        if context.has_flag("-encoding") { &source.bytes } else { source.text.as_bytes() };
    let source_path = source.get_argument_path();
    let mut compile_command = split_arguments("javac -encoding UTF-8");
    compile_command.extend(["-d".into(), class_directory.into()]);
    // Without a class path, javac would use stale class files in the user's directory.
    compile_command.extend(["-cp".into(), class_directory.into()]);
    compile_command.extend(["-sourcepath".into(), get_parent_directory(&source_path).into()]);
    compile_command.extend(context.get_user_flags());
    compile_command.push(context.write_source_copy(format!("{file_stem}.java"), content)?);

    let class_directory = class_directory.to_owned();
    let mut class_path_entries = vec![class_directory.clone()];
    let user_flags = context.options.flags.iter();
    if let Some(user_class_path) = user_flags.skip_while(|flag| !is_class_path_flag(*flag)).nth(1) {
        class_path_entries.extend(env::split_paths(user_class_path));
    }
    let class_path = env::join_paths(class_path_entries)?;
    let missing_main_error =
        context.create_compile_error("no class has a method main(String[])".into());
    let create_run_command = move |_: &[u8]| {
        let main_class =
            find_main_class(&class_directory, &file_stem).context(missing_main_error)?;
        Ok(vec!["java".into(), "-cp".into(), class_path, main_class.into()])
    };
    Ok(BuildPlan {
        compile_command,
        create_run_command: Box::new(create_run_command),
        c_toolchain: None,
    })
}

fn is_class_path_flag(argument: &impl PartialEq<str>) -> bool {
    CLASS_PATH_FLAGS.iter().any(|&flag| argument == flag)
}

/// Returns the qualified name of the class in `class_directory` that most likely has the `main`
/// method. The exact rules differ between Java versions, so they are left to the JVM.
fn find_main_class(class_directory: &Path, file_stem: &str) -> Option<String> {
    let mut candidates = Vec::new();
    for entry in walkdir::WalkDir::new(class_directory).sort_by_file_name().into_iter().flatten() {
        let path = entry.into_path();
        let Ok(bytes) = fs::read(&path) else { continue };
        let content = String::from_utf8_lossy_owned(bytes);
        if content.contains(MAIN_NAME_CONSTANT) {
            // Prefer `main(String[])`, and then the class that is named after the source file.
            let lacks_descriptor = !content.contains(MAIN_DESCRIPTOR);
            let has_other_name = path.file_stem().is_none_or(|stem| stem != file_stem);
            candidates.push((lacks_descriptor, has_other_name, path));
        }
    }
    let (_, _, class_file) = candidates.into_iter().min()?;
    let relative_path = class_file.strip_prefix(class_directory).ok()?.with_extension("");
    Some(relative_path.iter().map(|component| component.to_string_lossy()).join("."))
}

/// A runtime that applies the memory limit to the heap, because a JVM's resident memory far exceeds
/// what the program uses.
struct Jvm;

impl Runtime for Jvm {
    fn run_program(
        &self,
        spec: ProcessSpec,
        cancellation: CancellationToken,
    ) -> Result<ExecutionResult, ExecutionError> {
        let mut command = vec![spec.command[0].clone()];
        command.extend(create_jvm_flags(spec.limits.memory));
        // The JVM ignores TMPDIR.
        command.push(format!("-Djava.io.tmpdir={}", spec.temp_directory.display()).into());
        command.extend(adapt_user_arguments(&spec.command[1..])?);
        // The heap and the stack can each grow to the memory limit.
        let limits = Limits { memory: 2 * spec.limits.memory + JVM_MEMORY_OVERHEAD, ..spec.limits };
        let mut result =
            run_process(&ProcessSpec { command: &command, limits, ..spec }, cancellation)?;
        check_startup(&result, STARTUP_ERRORS, "check the arguments of java")?;
        if matches!(result.exit_kind, ExitKind::ExitCode(_))
            && String::from_utf8_lossy(&result.stderr).contains("java.lang.OutOfMemoryError")
        {
            result.exit_kind = ExitKind::OutOfMemory;
        }
        Ok(ExecutionResult { peak_memory: None, ..result })
    }
}

/// Returns the JVM flags for a `memory_limit` in bytes.
fn create_jvm_flags(memory_limit: u64) -> Vec<OsString> {
    let heap_mib = (memory_limit / MIB).max(MIN_HEAP_MIB);
    let young_mib = heap_mib / HEAP_TO_YOUNG_GENERATION_RATIO;
    let stack_mib = heap_mib.min(MAX_STACK_MIB);
    // The JVM's warnings are redirected to stderr. JDK 8 does not have -Xlog, and must ignore it.
    split_arguments(&format!(
        "-DONLINE_JUDGE=true -Xmx{heap_mib}m -Xmn{young_mib}m -Xss{stack_mib}m \
         -XX:+UseSerialGC -XX:-UsePerfData -XX:+ExitOnOutOfMemoryError -XX:+DisplayVMOutputToStderr \
         -XX:+IgnoreUnrecognizedVMOptions -Xlog:disable -Xlog:all=warning:stderr"
    ))
}

/// Returns `user_arguments` without the flags that conflict with [`create_jvm_flags`], and with
/// absolute class paths, since the JVM runs in a temporary directory.
fn adapt_user_arguments(user_arguments: &[OsString]) -> io::Result<Vec<OsString>> {
    // This is Java's default class path. A later class path overrides it.
    let default_arguments = ["-cp".into(), env::var_os("CLASSPATH").unwrap_or_default()];
    let conflict_regex = get_regex(r"^(-Xm[snx]\d|-XX:\w+HeapSize=|-XX:\+Use\w+GC$)");
    let allowed_arguments = user_arguments
        .iter()
        .filter(|argument| !conflict_regex.is_match(&argument.to_string_lossy()));
    let mut arguments: Vec<OsString> = Vec::new();
    for argument in default_arguments.iter().chain(allowed_arguments) {
        if arguments.last().is_some_and(is_class_path_flag) {
            let entries: Vec<_> = env::split_paths(argument)
                .map(|entry| path::absolute(Path::new(".").join(entry)))
                .try_collect()?;
            arguments.push(env::join_paths(entries).map_err(io::Error::other)?);
        } else {
            arguments.push(argument.clone());
        }
    }
    Ok(arguments)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exception_in_a_helper_method_reports_the_calling_line() {
        let stderr = "Exception in thread \"main\" java.lang.IllegalStateException\n\
                      \tat java.base/java.util.ArrayDeque.remove(ArrayDeque.java:522)\n\
                      \tat Main.helper(Main.java:3)\n\tat Main.helper(Main.java:3)\n\
                      \tat Main.search(Main.java:8)\n\tat Main.main(Main.java:20)\n";
        let report = Java.parse_crash_report(stderr, &SourceLocator::default()).unwrap();
        assert_eq!(report.diagnostic.location.unwrap().line, 3);
        assert_eq!(report.diagnostic.caller.unwrap().line, 8);
    }
}

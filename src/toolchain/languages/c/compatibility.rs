//! Adapts a source that was written for another compiler, such as Visual C++ or an old GCC.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{CLanguage, Fallback};
use crate::toolchain::build::{BuildContext, split_arguments};
use crate::toolchain::source::{ENCODING_HINT, EncodingStatus, SourceFile, write_with_parents};
use crate::util::files::{as_argument, get_parent_directory};
use crate::util::pattern::get_regex;

/// The compatibility header, which every fallback includes before the source.
pub const HEADER_NAME: &str = "old_judges.h";
const HEADER_TEXT: &str = include_str!("old_judges.h");
const BITS_HEADER_NAME: &str = "bits/stdc++.h";
const BITS_HEADER_TEXT: &str = include_str!("all_headers.h");
const CONIO_HEADER_TEXT: &str = include_str!("conio.h");
/// The headers of a new Visual Studio project. They are replaced by empty files, since the
/// compatibility header defines all that a solver uses from them.
const VISUAL_STUDIO_HEADERS: [&str; 6] =
    ["stdafx.h", "StdAfx.h", "pch.h", "targetver.h", "SDKDDKVer.h", "tchar.h"];

/// Functions that `<iostream>` or `<stdlib.h>` declares on Unix but not on Windows.
const UNIX_FUNCTION_NAMES: [&str; 4] = ["time", "clock", "clone", "random"];
/// The Bessel functions, which `<math.h>` declares on Unix. No solver calls them.
const BESSEL_FUNCTION_NAMES: [&str; 6] = ["y0", "y1", "yn", "j0", "j1", "jn"];
/// Names that libc++ declares even in C++98, so that an older standard does not avoid a clash.
const LIBCXX_NAMES: [&str; 6] = ["move", "next", "prev", "begin", "end", "hash"];

/// The flags and the compatibility header of one attempt to compile a source.
#[derive(Default)]
pub struct Dialect {
    pub flags: Vec<OsString>,
    /// The text of the header that is included before the source. It is empty if there is none.
    pub header_text: String,
    /// `None` for the compiler's default dialect.
    pub(super) fallback: Option<&'static Fallback>,
}

impl Dialect {
    /// Returns the dialect's header, followed by a directive for each header name in `includes`.
    pub fn format_prelude(&self, includes: &[String]) -> String {
        let mut prelude = self.header_text.clone();
        for name in includes {
            prelude += &match self.fallback {
                Some(_) => format_optional_include(name),
                None => format!("#include <{name}>\n"),
            };
        }
        prelude
    }
}

/// Returns directives that include the header `name` if it exists. A replacement is inlined, because
/// a precompiled header cannot depend on the temporary directory of the replacement headers.
fn format_optional_include(name: &str) -> String {
    let replacement = if name == BITS_HEADER_NAME { BITS_HEADER_TEXT } else { "" };
    format!("#if __has_include(<{name}>)\n#include <{name}>\n#else\n{replacement}#endif\n")
}

/// Returns the directory of the compatibility header and of the replacements for missing headers.
pub fn get_include_directory(build_directory: &Path) -> PathBuf {
    build_directory.join("old-judges")
}

/// Writes the compatibility headers, and returns the dialects to try: the compiler's default first,
/// and then the fallbacks of `language`.
pub fn prepare_dialects(context: &BuildContext, language: &CLanguage) -> Result<Vec<Dialect>> {
    let code = context.source.strip_comments();
    // `scanf_s` takes a buffer size after %c, %s and %[. If another conversion follows, it cannot be
    // replaced by `scanf`, which would use that size as an address.
    if contains_pattern(&code, r#"scanf_s\s*\([^"]*"[^"]*%\d*[cs\[][^"]*%"#) {
        return Ok(vec![Dialect::default()]);
    }
    let unix_renames = format_variable_renames(&code, &UNIX_FUNCTION_NAMES);
    let header_text =
        [HEADER_TEXT, &unix_renames, &format_bessel_renames(&code), &format_libcxx_renames(&code)]
            .concat();
    write_headers(&get_include_directory(context.directory), &header_text)?;

    let has_void_main = contains_pattern(&code, r"\bvoid\s+(_t)?main\b")
        && !contains_pattern(&code, r"\bint\s+main\b");
    let mut defines: Vec<OsString> = Vec::new();
    if has_void_main {
        defines.push("-DVOID_MAIN".into());
    }
    if !unix_renames.is_empty() {
        defines.push("-DRENAMINGS".into());
    }
    if contains_pattern(&code, r"\btypedef\b[^;]*\b__int64\s*;") {
        defines.push("-DOWN_INT64".into());
    }

    let mut dialects = Vec::new();
    // A C compiler accepts `void main` by default, but the exit code is then undefined.
    if !has_void_main {
        dialects.push(Dialect::default());
    }
    for fallback in language.fallbacks {
        // The user's -std would override the fallback's.
        if fallback.newer_standard_year.is_some() && context.has_flag("-std=") {
            continue;
        }
        dialects.push(Dialect {
            flags: [defines.clone(), split_arguments(fallback.flags)].concat(),
            header_text: header_text.clone(),
            fallback: Some(fallback),
        });
    }
    Ok(dialects)
}

fn contains_pattern(code: &str, pattern: &str) -> bool {
    get_regex(pattern).is_match(code)
}

/// Returns a macro that renames the identifier `name`, so that it cannot clash with the library's.
fn format_rename(name: &str) -> String {
    format!("#define {name} {name}_\n")
}

/// Returns macros that rename those of `names` that `code` uses but never calls.
fn format_variable_renames(code: &str, names: &[&str]) -> String {
    let mut macros = String::new();
    for name in names {
        if contains_pattern(code, &format!(r"\b{name}\b"))
            && !contains_pattern(code, &format!(r"\b{name}\s*\("))
        {
            macros += &format_rename(name);
        }
    }
    macros
}

/// Returns directives that rename the Bessel functions' names, if `code` uses one and includes
/// `<math.h>`, directly or through another header.
fn format_bessel_renames(code: &str) -> String {
    if !contains_pattern(code, r"\b[yj][01n]\b")
        || !contains_pattern(code, r"include\s*.(math\.h|cmath|complex|random|bits/stdc)")
    {
        return String::new();
    }
    format!("#include <math.h>\n{}", BESSEL_FUNCTION_NAMES.map(format_rename).concat())
}

/// Returns directives that rename the variables in `code` that clash with libc++ in C++98. They
/// include the headers of `code` first, so that the library's declarations are not renamed.
fn format_libcxx_renames(code: &str) -> String {
    let renames = format_variable_renames(code, &LIBCXX_NAMES);
    if renames.is_empty() {
        return String::new();
    }
    let includes: String = get_regex(r"#\s*include\s*<([\w./+]+)>")
        .captures_iter(code)
        .map(|groups| format_optional_include(&groups[1]))
        .collect();
    format!("#if defined _LIBCPP_VERSION && __cplusplus < 201103L\n{includes}{renames}#endif\n")
}

/// Writes the compatibility header with `header_text`, and all replacement headers, to `directory`.
fn write_headers(directory: &Path, header_text: &str) -> Result<()> {
    write_with_parents(&directory.join(BITS_HEADER_NAME), BITS_HEADER_TEXT.as_bytes())?;
    write_with_parents(&directory.join("conio.h"), CONIO_HEADER_TEXT.as_bytes())?;
    write_with_parents(&directory.join(HEADER_NAME), header_text.as_bytes())?;
    for name in VISUAL_STUDIO_HEADERS {
        write_with_parents(&directory.join(name), b"")?;
    }
    Ok(())
}

/// Returns the compiler arguments for the program's source files, the main file first. A file that
/// cannot be compiled unchanged is replaced by a rewritten copy.
pub fn prepare_sources(context: &BuildContext) -> Result<Vec<OsString>> {
    let source = context.source;
    let extension = context.language.extensions()[0];
    let main_path = match rewrite_source(source, context)? {
        Some(text) => {
            let renamed_path = source.path.with_extension(extension);
            context.write_source_copy(renamed_path.file_name().unwrap_or_default(), text)?
        }
        None => source.get_argument_path().into(),
    };
    let mut arguments = create_source_arguments(main_path, &source.path);

    for (index, path) in context.options.extra_sources.iter().enumerate() {
        let extra_source = SourceFile::read(path, context.options.encoding)?;
        let compiled_path = match rewrite_source(&extra_source, context)? {
            Some(text) => {
                let copy_path = context.directory.join(format!("companion-{index}.{extension}"));
                let content = format!("#line 1 {:?}\n{text}", path.to_string_lossy());
                write_with_parents(&copy_path, content.as_bytes())?;
                copy_path
            }
            None => extra_source.get_argument_path(),
        };
        arguments.extend(create_source_arguments(compiled_path.into(), path));
    }
    Ok(arguments)
}

/// Returns the arguments that compile `compiled_path`. If that is a copy of `original_path`, they
/// add the original's directory to the include path.
fn create_source_arguments(compiled_path: OsString, original_path: &Path) -> Vec<OsString> {
    let original_path = as_argument(original_path);
    if compiled_path == original_path {
        return vec![compiled_path];
    }
    vec!["-iquote".into(), get_parent_directory(original_path.as_ref()).into(), compiled_path]
}

/// Returns the text to compile instead of `source`, or `None` if the file can be compiled unchanged.
fn rewrite_source(source: &SourceFile, context: &BuildContext) -> Result<Option<String>> {
    if source.encoding_status == EncodingStatus::Unknown
        && !context.has_flag("-finput-charset")
        && let Some(line) = find_ambiguous_backslash(source)
    {
        bail!(
            "line {line} of {} ends in a byte that is either a backslash, which would hide the next \
             line, or part of a multibyte character. {ENCODING_HINT}",
            source.path.display()
        );
    }
    // Windows uses %I64d for %lld. Other C libraries read it as an `int` with a width of 64.
    let windows_format_regex = get_regex(r"(%[-+#*.\d]*)I64([diouxX])");
    let extension = source.path.extension().unwrap_or_default();
    let has_standard_extension =
        context.language.extensions().iter().any(|&name| name == extension);
    if source.encoding_status != EncodingStatus::Transcoded
        && has_standard_extension
        && !windows_format_regex.is_match(&source.text)
    {
        return Ok(None);
    }
    Ok(Some(windows_format_regex.replace_all(&source.text, "${1}ll$2").into()))
}

/// Returns the number of the first line that is followed by code and ends in a non-ASCII byte and a
/// backslash. In Shift-JIS, Big5 and GBK, those two bytes can be one character.
fn find_ambiguous_backslash(source: &SourceFile) -> Option<usize> {
    let raw_lines = source.bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let code = source.strip_comments();
    let index = raw_lines.zip(code.lines().skip(1)).position(|(raw_line, next_line)| {
        matches!(raw_line, [.., 0x80..=0xff, b'\\']) && !next_line.trim().is_empty()
    })?;
    Some(index + 1)
}

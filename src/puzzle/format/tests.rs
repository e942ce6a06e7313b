//! Tests the readers, the writer and the lenient output parser.

use proptest::prelude::*;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::puzzle::case::Case;
use crate::puzzle::case::testing::{arbitrary_case, create_proptest_config, read_curated_cases};

const ONE_CASE: &str = "2 12 2\n1 10\n1 11\n1\n2 1\n\n0 0 0\n";

fn parse_input(bytes: &[u8], strictness: Strictness) -> Result<Vec<Case>, String> {
    CaseReader::new(bytes, strictness).next_cases(usize::MAX).map_err(|error| error.to_string())
}

proptest! {
    #![proptest_config(create_proptest_config(200))]

    #[test]
    fn writing_and_reading_round_trips(cases in prop::collection::vec(arbitrary_case(20), 0..4)) {
        let text = input_text(&cases);
        prop_assert_eq!(parse_input(text.as_bytes(), Strictness::Strict), Ok(cases.clone()));
        prop_assert_eq!(parse_input(text.replace('\n', " \r\n").as_bytes(), Strictness::Lenient), Ok(cases));
    }
}

#[test]
fn strict_mode_reports_each_layout_violation() {
    // Each row is a substring, its replacement, and the expected error location and message.
    let violations = [
        ("2 12", "2  12", "line 1, case 1", "found a space, but the judge's layout has a digit"),
        ("2 12", "2\t12", "line 1, case 1", "found a tab, but the judge's layout has one space"),
        ("2 12", "\u{feff}2 12", "line 1, case 1", "found a byte-order mark"),
        ("1 10\n", "1\n10\n", "line 2, case 1", "found a line end"),
        ("1 11\n", "1 11\r\n", "line 3, case 1", "found a carriage return"),
        ("2 1\n", "02 1\n", "line 5, case 1", "02 has a leading zero"),
        ("1\n2 1\n", "2\n2 1\n2 1\n", "line 6, case 1", "listed twice"),
        ("\n\n", "\n", "line 6, case 1", "found '0', but the judge's layout has a blank line"),
        ("0 0 0\n", "", "line 5, case 2", "unexpected end of file"),
        ("0 0 0\n", "0 0 0", "line 7, case 2", "found the end of the file"),
        ("0 0 0\n", "0 0 0\n\n", "line 8, case 2", "unexpected data after"),
    ];
    for (original, replacement, location, expected_message) in violations {
        let text = ONE_CASE.replace(original, replacement);
        let error = parse_input(text.as_bytes(), Strictness::Strict).unwrap_err();
        assert!(
            error.starts_with(location) && error.contains(expected_message),
            "{text:?}: {error}"
        );
        assert_eq!(
            parse_input(text.as_bytes(), Strictness::Lenient),
            parse_input(ONE_CASE.as_bytes(), Strictness::Strict)
        );
    }
}

#[test]
fn line_numbers_are_correct_for_every_line_ending() {
    for line_ending in ["\n", "\r\n", "\r", " \n"] {
        let text = ONE_CASE.replace("0 0 0", "\n100 1 2").replace('\n', line_ending);
        assert!(
            parse_input(text.as_bytes(), Strictness::Lenient)
                .unwrap_err()
                .starts_with("line 8, case 2: the board is 100x1")
        );
    }
}

#[test]
fn errors_report_the_token_and_its_line() {
    let errors = [
        ("1 : 2 2", Strictness::Lenient, "found the text \":\""),
        ("1 :1 2 2", Strictness::Lenient, "found the text \":1\""),
        ("1 1: 2 2", Strictness::Lenient, "found the text \"1:\""),
        ("1 2×2 2", Strictness::Lenient, "found the text \"2×2\""),
        ("-1 2 2", Strictness::Lenient, "expected rows, columns and length"),
        ("Input 1", Strictness::Lenient, "remove any title"),
        ("Case 1: 9", Strictness::Lenient, "a file of answers"),
        (" \n", Strictness::Lenient, "the file is empty"),
        ("20 20 2\n1 1\n1 2\n100\nx", Strictness::Strict, "line 5, case 1: expected a stone"),
    ];
    for (text, strictness, expected_message) in errors {
        let error = parse_input(text.as_bytes(), strictness).unwrap_err();
        assert!(error.contains(expected_message), "{text:?}: {error}");
    }
}

#[test]
fn next_cases_returns_at_most_max_count_cases() {
    let text = "1 2 2 1 1 1 2 0 ".repeat(3);
    let mut reader = CaseReader::new(text.as_bytes(), Strictness::Lenient);
    assert_eq!([(); 2].map(|()| reader.next_cases(2).unwrap().len()), [2, 1]);
}

#[cfg(unix)]
#[test]
fn io_errors_are_distinguished_from_invalid_input() {
    let directory = std::fs::File::open(env!("CARGO_MANIFEST_DIR")).unwrap();
    assert!(read_cases(directory).unwrap_err().is_io());
}

#[test]
fn multibyte_whitespace_may_span_a_buffer_boundary() {
    for padding in 65_520..65_540 {
        let text = " ".repeat(padding) + &ONE_CASE.replace(' ', "\u{3000}");
        assert_eq!(
            parse_input(text.as_bytes(), Strictness::Lenient),
            parse_input(ONE_CASE.as_bytes(), Strictness::Strict)
        );
    }
}

#[test]
fn oversized_counts_and_tokens_are_rejected_immediately() {
    let parse_with_stones = |count: usize| {
        parse_input(
            format!("2 2 2 1 1 1 2 {count}{}", " 2 2".repeat(count)).as_bytes(),
            Strictness::Lenient,
        )
    };
    assert!(parse_with_stones(400).is_ok());
    assert!(parse_with_stones(401).unwrap_err().contains("the stone count 401 is too large"));
    for (byte, expected_message) in [
        (b'0', "too large"),
        (b'7', "too large"),
        (0, "found the text \"\\0"),
        (0xfe, "found the text"),
    ] {
        let error = read_cases(std::io::repeat(byte)).unwrap_err();
        assert!(error.to_string().contains(expected_message) && !error.is_io(), "{error}");
    }
}

#[test]
fn mutated_files_are_rejected_or_round_trip() {
    let sample = input_text(&read_curated_cases("sample.in")).into_bytes();
    let fragments: [&[u8]; 12] = [
        b"",
        b" ",
        b"\n",
        b"\r",
        b"0",
        b"9",
        b"-",
        b"20",
        b"4294967295",
        b"\xff\xfe",
        b"\xe3\x80",
        b"\xef\xbf\xbd",
    ];
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1324);
    let mut accepted_count = 0;
    for iteration in 0..1_000_000 {
        let mut bytes = sample.clone();
        for _ in 0..random.random_range(1..4) {
            let start = random.random_range(0..bytes.len());
            let end = bytes.len().min(start + random.random_range(0..3));
            let random_byte = [random.random()];
            // An index past the end of `fragments` selects the random byte.
            let fragment = fragments.get(random.random_range(0..14)).copied();
            bytes.splice(start..end, fragment.unwrap_or(&random_byte).iter().copied());
        }
        let strictness = if iteration % 4 == 0 { Strictness::Strict } else { Strictness::Lenient };
        if let Ok(cases) = parse_input(&bytes, strictness) {
            accepted_count += 1;
            let written = input_text(&cases).into_bytes();
            assert!(strictness == Strictness::Lenient || written == bytes, "{bytes:?}");
            assert_eq!(parse_input(&written, Strictness::Strict), Ok(cases));
        }
    }
    assert!((10_000..500_000).contains(&accepted_count), "{accepted_count}");
}

#[test]
fn answers_are_parsed_from_malformed_output() {
    assert_eq!(
        parse_integers(b"Case 1: -1Case#2:-0 99999999999999999999"),
        [1, -1, 2, 0, i64::MAX]
    );
    let parse_answers = |output: &str, case_count| -> Vec<i32> {
        parse_aligned_answers(output.as_bytes(), case_count)
            .iter()
            .map(|printed| printed.answer)
            .collect()
    };
    assert_eq!(parse_answers("Case 0: 4Case 0: -1", 2), [4, -1]);
    assert_eq!(parse_answers("n=3\ncase #1 4\n1 2 3\nCase 2:\r\n5\n", 2), [4, 5]);
    assert_eq!([parse_answers("4\n-1\n", 2), parse_answers("1: 4\n2: -1\n", 2)], [[4, -1]; 2]);
    // A solver that terminates early may have written only part of the last number.
    assert_eq!(parse_answers("Case 1: 4\nCase 2: 1", 3), [4]);
    assert_eq!(parse_answers("Case 1: 4\nCase 3: 5\n", 3), [0; 0]);
    assert_eq!(parse_answers("Case 1: 4\nCase 2: 5\n", 1), [0; 0]);
}

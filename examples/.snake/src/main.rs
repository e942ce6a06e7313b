//! Reads the cases from stdin, and prints the answer to each.

use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let mut output = BufWriter::new(io::stdout().lock());
    for (index, case) in snake::parse_cases(&input).enumerate() {
        let answer = snake::count_min_moves(&case).map_or(-1, i64::from);
        writeln!(output, "Case {}: {answer}", index + 1)?;
    }
    output.flush()
}

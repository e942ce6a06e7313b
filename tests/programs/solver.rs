//! A correct solver that needs only `rustc`. Its first argument, the mode, selects one bug or one
//! harmless behaviour. Most bugs occur only on a case whose answer is `TRIGGER_ANSWER`.

use std::collections::VecDeque;
use std::hint::black_box;
use std::io::{self, Write};
use std::time::Duration;
use std::{env, fs, process, thread};

/// The mode when there is no argument. Tests replace it to inject a bug into the source.
const DEFAULT_MODE: &str = "correct";
const TRIGGER_ANSWER: i32 = 7;
const EXIT: Cell = (1, 1);
/// Row and column offsets. `direction ^ 1` is the opposite of `direction`.
const OFFSETS: [(i32, i32); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

/// A row and a column, both counted from 1.
type Cell = (i32, i32);

struct Case {
    row_count: i32,
    column_count: i32,
    /// The head comes first.
    snake: Vec<Cell>,
    is_stone: [[bool; 21]; 21],
}

fn read_cell(numbers: &mut impl Iterator<Item = i32>) -> Option<Cell> {
    Some((numbers.next()?, numbers.next()?))
}

/// Returns the next case, or `None` at the terminator `0 0 0`.
fn read_case(numbers: &mut impl Iterator<Item = i32>) -> Option<Case> {
    let (row_count, column_count) = read_cell(numbers)?;
    let mut snake = Vec::new();
    for _ in 0..numbers.next()? {
        snake.push(read_cell(numbers)?);
    }
    let mut is_stone = [[false; 21]; 21];
    for _ in 0..numbers.next()? {
        let (row, column) = read_cell(numbers)?;
        is_stone[row as usize][column as usize] = true;
    }
    Some(Case { row_count, column_count, snake, is_stone })
}

fn get_neighbour(cell: Cell, direction: usize) -> Cell {
    (cell.0 + OFFSETS[direction].0, cell.1 + OFFSETS[direction].1)
}

/// Packs the direction from each cell of `snake` to the next into two bits, the head's lowest.
fn encode_links(snake: &[Cell]) -> usize {
    let mut links = 0;
    for pair in snake.windows(2).rev() {
        let direction = (0..4).find(|&direction| get_neighbour(pair[0], direction) == pair[1]);
        links = links << 2 | direction.unwrap();
    }
    links
}

/// Returns whether `target` is one of the first `link_count` cells behind `head`.
fn collides_with_body(target: Cell, head: Cell, links: usize, link_count: usize) -> bool {
    let mut cell = head;
    for index in 0..link_count {
        cell = get_neighbour(cell, links >> (2 * index) & 3);
        if cell == target {
            return true;
        }
    }
    false
}

/// Returns the minimum number of moves to the exit, or -1, by breadth-first search.
fn solve_case(case: &Case, mode: &str) -> i32 {
    let link_count = case.snake.len() - 1;
    let blocking_link_count = link_count - usize::from(mode == "tail-free");
    let shape_count = 1 << (2 * link_count);
    let mut is_visited = vec![false; (case.row_count * case.column_count) as usize * shape_count];
    let mut queue = VecDeque::from([(case.snake[0], encode_links(&case.snake), 0)]);
    while let Some((head, links, move_count)) = queue.pop_front() {
        if head == EXIT {
            return move_count;
        }
        for direction in 0..4 {
            let (row, column) = get_neighbour(head, direction);
            if row < 1 || row > case.row_count || column < 1 || column > case.column_count {
                continue;
            }
            if case.is_stone[row as usize][column as usize]
                || collides_with_body((row, column), head, links, blocking_link_count)
            {
                continue;
            }
            let next_links = (links << 2 | (direction ^ 1)) & (shape_count - 1);
            let cell_index = ((row - 1) * case.column_count + column - 1) as usize;
            let key = cell_index * shape_count + next_links;
            if !is_visited[key] {
                is_visited[key] = true;
                queue.push_back(((row, column), next_links, move_count + 1));
            }
        }
    }
    -1
}

/// Makes `mebibytes` MiB resident and never frees them.
fn leak_memory(mebibytes: usize) {
    black_box(vec![1u8; mebibytes << 20].leak());
}

/// Uses about 1,000 bytes of stack for each level of `depth`.
fn consume_stack(depth: u32) {
    let mut frame = [0u8; 1000];
    if depth > 0 {
        consume_stack(depth - 1);
    }
    black_box(&mut frame);
}

fn repeat_forever(mut action: impl FnMut()) {
    loop {
        action();
    }
}

/// Runs this program in `mode` as a child process, and waits until it exits.
fn run_child(mode: &str) {
    process::Command::new(env::args().next().unwrap()).arg(mode).status().unwrap();
}

fn run_before_cases(mode: &str) {
    match mode {
        "deep-recursion" => consume_stack(40_000),
        "slow-start" => thread::sleep(Duration::from_secs(1)),
        "abort-once" => {
            // The second argument is the path of a marker file, which the first run creates.
            let marker_path = env::args().nth(2).unwrap();
            if fs::File::create_new(marker_path).is_ok() {
                process::abort();
            }
        }
        "child-busy-loop" => repeat_forever(|| black_box(())),
        "child-allocation" => {
            leak_memory(40);
            thread::sleep(Duration::from_millis(300));
            process::exit(0);
        }
        _ => {}
    }
}

fn run_on_trigger(mode: &str, stdout: &mut impl Write) {
    match mode {
        "panic" => panic!("injected panic"),
        "busy-loop" => repeat_forever(|| black_box(())),
        "sleep" => repeat_forever(thread::park),
        "stderr-loop" => repeat_forever(|| eprintln!("step")),
        "polling-loop" => repeat_forever(|| thread::sleep(Duration::from_micros(50))),
        "busy-loop-in-child" => run_child("child-busy-loop"),
        "large-allocation" => leak_memory(70),
        "unbounded-allocation" => repeat_forever(|| leak_memory(1)),
        "allocation-in-two-processes" => {
            leak_memory(40);
            run_child("child-allocation");
        }
        "unbounded-output" => repeat_forever(|| writeln!(stdout, "and more").unwrap()),
        "extra-line" => writeln!(stdout, "debug").unwrap(),
        "binary-output" => stdout.write_all(b"\x1b[2J\0\xff\xef\xbf\xbe]]><&\n").unwrap(),
        _ => {}
    }
}

fn run_after_case(mode: &str, case_number: u32) {
    match mode {
        "verbose-stderr" => eprintln!("{}", "0".repeat(20_000)),
        "slow" | "slow-with-8-bit-counter" => thread::sleep(Duration::from_millis(8)),
        "leak" => leak_memory(1),
        "busy-loop-on-second-case" if case_number == 2 => repeat_forever(|| black_box(())),
        _ => {}
    }
}

fn format_answer(mode: &str, case_number: u32, answer: i32) -> String {
    let modulus = if mode == "slow-with-8-bit-counter" { 256 } else { u32::MAX };
    let line = format!("Case {}: {}", case_number % modulus, answer);
    match mode {
        "crlf" => line + " \t\r\n",
        "no-final-newline" if case_number == 1 => line,
        "no-final-newline" => format!("\n{line}"),
        "joined-lines" => line + " ",
        "missing-line" if answer == TRIGGER_ANSWER => String::new(),
        _ => line + "\n",
    }
}

fn main() {
    let argument = env::args().nth(1);
    let mode = argument.as_deref().unwrap_or(DEFAULT_MODE);
    run_before_cases(mode);

    let input = io::read_to_string(io::stdin()).unwrap();
    let mut numbers = input.split_whitespace().map(|token| token.parse().unwrap());
    let mut stdout = io::BufWriter::new(io::stdout());
    let mut case_number = 0;
    while let Some(case) = read_case(&mut numbers) {
        case_number += 1;
        let answer = solve_case(&case, mode);
        run_after_case(mode, case_number);
        if answer == TRIGGER_ANSWER {
            run_on_trigger(mode, &mut stdout);
        }
        stdout.write_all(format_answer(mode, case_number, answer).as_bytes()).unwrap();
    }
    stdout.flush().unwrap();

    if mode == "exit-status" {
        eprintln!("last words");
        process::exit(3);
    }
}

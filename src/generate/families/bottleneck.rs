//! Generates open rooms that are joined to each other and to the exit by long corridors.
//!
//! An open board has so many shortest routes that a solver may lose most of its states, and a maze
//! has too few states to overflow anything. Here the rooms supply many states, and the corridors
//! supply critical states, which lie on every shortest route.

use std::cmp::Reverse;

use crate::generate::builder::{ANY_LENGTH, CaseBuilder, FULL_LENGTH, FULL_SIDE, SnakeLayout};
use crate::puzzle::case::{Case, Cell, CellSet, MAX_LENGTH, MAX_SIDE, Move};
use crate::puzzle::solvers::bfs;
use crate::puzzle::solvers::critical::count_critical_states;

/// The number of boards that are sampled for one case.
const SAMPLE_COUNT: usize = 16;
/// Counting all states is expensive, so only this many samples, those with the most critical states,
/// are compared by it.
const TOP_SAMPLE_COUNT: usize = 4;

/// The parameters that all sampled boards of one case share, so that they have similar state counts.
pub struct Layout {
    /// The height and the width of each room, in the order of the route.
    room_sizes: Vec<[u8; 2]>,
    /// A corridor changes its preferred directions once in this many cells on average.
    shuffle_interval: usize,
    /// Whether the snake may start in a corridor, where it may face away from the exit.
    starts_anywhere: bool,
}

/// Returns the sampled board on which a solver that loses states is most likely to fail.
pub fn generate_case(builder: &mut CaseBuilder) -> Case {
    match builder.random.sample_below(6) {
        0 => builder.choose_size(5..=12, 5..=12, ANY_LENGTH),
        1 => builder.choose_size(10..=MAX_SIDE, 10..=MAX_SIDE, 5..=MAX_LENGTH),
        _ => builder.choose_size(FULL_SIDE, FULL_SIDE, FULL_LENGTH),
    }
    let layout = Layout::new(builder);
    let samples = (0..SAMPLE_COUNT).map(|_| layout.sample_case(builder));
    let mut candidates: Vec<_> = samples.map(|case| (count_critical_states(&case), case)).collect();
    candidates.sort_by_key(|&(critical_count, _)| Reverse(critical_count));
    // Each pair of a critical state and a visited state can collide in a solver's visited set.
    let count_pairs = |(critical_count, case): &(usize, Case)| {
        *critical_count as u64 * u64::from(bfs::search_all(case).state_count)
    };
    let top_samples = candidates.into_iter().take(TOP_SAMPLE_COUNT);
    let (_, case) = top_samples.max_by_key(count_pairs).expect("TOP_SAMPLE_COUNT is positive");
    case
}

impl Layout {
    /// Chooses a layout for the size that `builder` has already chosen.
    pub fn new(builder: &mut CaseBuilder) -> Layout {
        let room_count = builder.random.choose_item(&[1, 1, 1, 1, 2, 3]);
        let room_percentage = usize::from(builder.random.sample_range(15..=65));
        let room_area = builder.get_board_cells().len() * room_percentage / 100 / room_count;
        let mut room_sizes: Vec<_> =
            (0..room_count).map(|_| choose_room_size(builder, room_area)).collect();
        // A room of one cell is the dead end of a corridor that precedes the other rooms.
        if builder.random.sample_one_in(8) {
            room_sizes.insert(0, [1, 1]);
        }
        Layout {
            room_sizes,
            shuffle_interval: builder.random.choose_item(&[1, 4, 16]),
            starts_anywhere: builder.random.sample_one_in(8),
        }
    }

    /// Positions the rooms, the corridors and the snake at random. The exit may be unreachable.
    pub fn sample_case(&self, builder: &mut CaseBuilder) -> Case {
        let mut rooms: Vec<_> =
            self.room_sizes.iter().map(|&size| choose_room_cells(builder, size)).collect();
        rooms.push(vec![Cell::EXIT]);
        let mut open_cells = CellSet::default();
        open_cells.extend(rooms.iter().flatten().copied());
        for [room, next_room] in rooms.array_windows() {
            if let Some(start) = choose_door(builder, room, &open_cells)
                && let Some(end) = choose_door(builder, next_room, &open_cells)
            {
                self.carve_corridor(builder, start, end, &mut open_cells);
            }
        }

        let tail_cells = if self.starts_anywhere { &open_cells.to_vec() } else { &rooms[0] };
        let tail = builder.random.choose_item(tail_cells);
        let mut snake = builder
            .generate_snake_at(tail, &open_cells, SnakeLayout::RandomWalk)
            .unwrap_or_else(|| builder.generate_snake_within(&open_cells));
        snake.reverse();
        builder.build_case(&snake, open_cells)
    }

    /// Adds to `open_cells` a path from `start` to `end` that touches no other open cell, if a
    /// randomized depth-first search finds one.
    fn carve_corridor(
        &self,
        builder: &mut CaseBuilder,
        start: Cell,
        end: Cell,
        open_cells: &mut CellSet,
    ) {
        let mut unexplored_cells = builder.get_board_cells().subtract(open_cells);
        let mut move_order = builder.random.shuffle_array(Move::ALL);
        let mut path = vec![start];
        while let Some(&cell) = path.last()
            && cell.distance_to(end) > 1
        {
            if builder.random.sample_one_in(self.shuffle_interval) {
                move_order = builder.random.shuffle_array(Move::ALL);
            }
            let is_available = |next: &Cell| {
                let is_shortcut =
                    |other| other != cell && other != end && open_cells.contains(other);
                unexplored_cells.contains(*next) && !next.neighbours().into_iter().any(is_shortcut)
            };
            if let Some(next) =
                move_order.map(|step| cell.step(step)).into_iter().find(is_available)
            {
                unexplored_cells.remove(next);
                open_cells.insert(next);
                path.push(next);
            } else {
                path.pop();
                if cell != start {
                    open_cells.remove(cell);
                }
            }
        }
    }
}

/// Returns the height and the width of a room of about `area` cells that fits on the board.
fn choose_room_size(builder: &mut CaseBuilder, area: usize) -> [u8; 2] {
    let get_other_side =
        |side: u8, max_side: u8| (area / usize::from(side)).clamp(1, max_side.into()) as u8;
    let CaseBuilder { rows, cols, .. } = *builder;
    // One room in three spans the board, which leaves the corridors one undivided area.
    let width = match builder.random.sample_below(6) {
        0 => cols,
        1 => get_other_side(rows, cols),
        _ => builder.random.sample_range(get_other_side(rows, cols)..=cols),
    };
    [get_other_side(width, rows), width]
}

/// Returns the cells of a room at a random position, which is usually at an edge of the board.
fn choose_room_cells(builder: &mut CaseBuilder, [height, width]: [u8; 2]) -> Vec<Cell> {
    let mut choose_offset = |max_offset: u8| {
        let any_offset = builder.random.sample_range(0..=max_offset);
        builder.random.choose_item(&[0, any_offset, max_offset])
    };
    let row_offset = choose_offset(builder.rows - height);
    let col_offset = choose_offset(builder.cols - width);
    let cells = CellSet::from_board_size(height, width).to_vec().into_iter();
    cells.map(|cell| Cell::new(cell.row + row_offset, cell.col + col_offset)).collect()
}

/// Returns a random cell of `room` that is next to a stone, or `None` if there is no such cell.
fn choose_door(builder: &mut CaseBuilder, room: &[Cell], open_cells: &CellSet) -> Option<Cell> {
    let stones = builder.get_board_cells().subtract(open_cells);
    let mut doors = room.to_vec();
    doors.retain(|cell| cell.neighbours().into_iter().any(|neighbour| stones.contains(neighbour)));
    (!doors.is_empty()).then(|| builder.random.choose_item(&doors))
}

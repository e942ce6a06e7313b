//! Enumerates the shapes of a snake, and the shape that results from each move.
//!
//! A shape is the layout of the body relative to the head. Whether a move causes a body collision
//! depends only on the shape, so one transition table serves every board. The table is built at
//! compile time.

use crate::puzzle::case::{Cell, MAX_LENGTH, MIN_LENGTH, Move};

/// A packed snake body. A link is the direction from one cell to the cell behind it. Each link
/// takes two bits, and the head's link is in the lowest bits.
pub type Links = u16;

/// Packs the links of `snake`, which lists the head first.
pub fn encode_links(snake: &[Cell]) -> Links {
    snake
        .windows(2)
        .rev()
        .fold(0, |links, pair| links << 2 | pair[0].direction_to(pair[1]) as Links)
}

/// Returns the direction from cell `index` of the snake to the cell behind it.
pub const fn get_link(links: Links, index: usize) -> Move {
    Move::ALL[(links >> (2 * index) & 3) as usize]
}

/// Returns the links between the first `length` cells.
pub const fn truncate_links(links: Links, length: usize) -> Links {
    links & ((1u32 << (2 * (length - 1))) - 1) as Links
}

/// The index of a shape in the transition table.
pub type Shape = u16;
/// The successor of a shape under a move that causes a body collision.
pub const COLLISION: Shape = 0;
/// The number of self-avoiding walks of 1 to 7 steps, plus 1 for [`COLLISION`].
pub const SHAPE_COUNT: usize = 1 + 4 + 12 + 36 + 100 + 284 + 780 + 2172;

/// Returns the shape of `snake`, which lists the head first.
pub fn from_snake(snake: &[Cell]) -> Shape {
    TABLE.shape_by_key[encode_key(encode_links(snake), snake.len())]
}

/// Returns the shape that results from each of [`Move::ALL`].
pub fn get_successors(shape: Shape) -> [Shape; 4] {
    TABLE.successors[usize::from(shape)]
}

/// Returns the representative of the class of `shape`.
///
/// Shapes are in one class if they differ only in the last link and collide on the same moves. Any
/// move drops the last link, so they have the same successors, and a search may merge them.
pub fn get_class(shape: Shape) -> Shape {
    TABLE.classes[usize::from(shape)]
}

/// Lists the links of every shape that has `length` cells.
pub fn list_valid_links(length: usize) -> impl Iterator<Item = Links> {
    (0..1 << (2 * (length - 1)))
        .filter(move |&links| TABLE.shape_by_key[encode_key(links, length)] != COLLISION)
}

/// Returns whether `target` is one of the first `length` cells of the snake given by `head` and
/// `links`, not counting the head.
pub const fn body_covers(head: Cell, links: Links, length: usize, target: Cell) -> bool {
    let mut cell = head;
    let mut index = 1;
    let mut is_covered = false;
    while index < length {
        cell = cell.step(get_link(links, index - 1));
        is_covered |= (cell.row == target.row) & (cell.col == target.col);
        index += 1;
    }
    is_covered
}

struct ShapeTable {
    classes: [Shape; SHAPE_COUNT],
    /// Indexed by [`encode_key`]. Holds [`COLLISION`] for links that cross themselves.
    shape_by_key: [Shape; KEY_COUNT],
    successors: [[Shape; 4]; SHAPE_COUNT],
}

const KEY_COUNT: usize = encode_key(0, MAX_LENGTH as usize) * 2;

/// Returns `links` with a sentinel bit above them, which distinguishes snakes of different lengths.
const fn encode_key(links: Links, length: usize) -> usize {
    1 << (2 * (length - 1)) | links as usize
}

#[allow(long_running_const_eval, reason = "3,388 shapes, four moves each")]
static TABLE: ShapeTable = {
    let mut table = ShapeTable {
        classes: [COLLISION; SHAPE_COUNT],
        shape_by_key: [COLLISION; KEY_COUNT],
        successors: [[COLLISION; 4]; SHAPE_COUNT],
    };
    let head = Cell::new(MAX_LENGTH, MAX_LENGTH);
    // The links and the length of each shape, in breadth-first order from a single cell at index 0.
    // Prepending a head to every shorter shape produces each shape exactly once.
    let mut queue = [(0, 1); SHAPE_COUNT];
    let mut queue_length = 1;
    // The first shape of each class, indexed by the key without the last link and by the bit mask
    // of the colliding moves.
    let mut representatives = [[COLLISION; 16]; KEY_COUNT / 4];
    let mut shape = 0;
    while shape < SHAPE_COUNT {
        let (links, length) = queue[shape];
        let mut collision_mask = 0;
        let mut move_index = 0;
        while move_index < Move::ALL.len() {
            let direction = Move::ALL[move_index];
            if body_covers(head, links, length, head.step(direction)) {
                collision_mask |= 1 << move_index;
            } else {
                let extended_links = links << 2 | direction.opposite() as Links;
                if length < MAX_LENGTH as usize {
                    queue[queue_length] = (extended_links, length + 1);
                    table.shape_by_key[encode_key(extended_links, length + 1)] =
                        queue_length as Shape;
                    queue_length += 1;
                }
                if length >= MIN_LENGTH as usize {
                    let successor_key = encode_key(truncate_links(extended_links, length), length);
                    table.successors[shape][move_index] = table.shape_by_key[successor_key];
                }
            }
            move_index += 1;
        }
        if length >= MIN_LENGTH as usize {
            let prefix_key = encode_key(truncate_links(links, length - 1), length - 1);
            let representative = &mut representatives[prefix_key][collision_mask];
            if *representative == COLLISION {
                *representative = shape as Shape;
            }
            table.classes[shape] = *representative;
        }
        shape += 1;
    }
    table
};

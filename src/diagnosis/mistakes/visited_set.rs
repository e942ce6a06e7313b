//! Implements the visited set of the simulated search.

use std::mem;

use itertools::iproduct;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::puzzle::case::{Case, Cell, CellSet};
use crate::puzzle::solvers::shape::{Links, list_valid_links};

/// The bitset has a slot for each state, and for each value of the widest simulated hash.
const SLOT_COUNT: usize = 1 << 26;
const _: () = assert!(Cell::INDEX_COUNT << Links::BITS <= SLOT_COUNT);
const WORD_BITS: usize = u64::BITS as usize;

thread_local! {
    /// An empty or zeroed bitset. Diagnosis runs thousands of searches, which all reuse it.
    static CACHED_BITSET: std::cell::Cell<Vec<u64>> = const { std::cell::Cell::new(Vec::new()) };
}

/// The visited table of a solver that does not clear it between cases.
#[derive(Clone, Default)]
pub struct StampTable {
    /// The stamp that marks a state as visited in the current case. Every state starts with 0.
    pub current_stamp: u8,
    /// The stamp of each state, by its links and then by the index of its head.
    stamps: FxHashMap<Links, Box<[u8; Cell::INDEX_COUNT]>>,
}

/// Maps a state to its slot in the visited set.
#[derive(Clone, Copy)]
pub enum SlotFunction {
    /// Every state has its own slot.
    Injective,
    /// The slot is a row-major key modulo `table_size`. Each cell has `link_bits` bits of keys.
    Modulo { table_size: u32, cols: u8, link_bits: u32 },
    /// The slot is a hash of `bits` bits.
    Hash { bits: u32 },
}

impl SlotFunction {
    #[inline]
    pub fn compute_slot(self, head: Cell, links: Links) -> usize {
        let unique_key = usize::from(links) * Cell::INDEX_COUNT + head.index();
        match self {
            SlotFunction::Injective => unique_key,
            SlotFunction::Modulo { table_size, cols, link_bits } => {
                // Another fault may move the head to row 0 or column 0.
                let [row, col] = [head.row, head.col].map(|n| u32::from(n.saturating_sub(1)));
                let key = (row * u32::from(cols) + col) << link_bits | u32::from(links);
                (key % table_size) as usize
            }
            SlotFunction::Hash { bits } => (mix_bits(unique_key as u64) >> (64 - bits)) as usize,
        }
    }

    /// Returns every slot that two states share on the board of `case`, if it had no stones.
    pub fn find_shared_slots(self, case: &Case) -> FxHashSet<usize> {
        let heads = CellSet::from_board_size(case.rows(), case.cols()).to_vec();
        let mut visited = VisitedSet::new(self, None);
        iproduct!(list_valid_links(case.snake().len()), heads)
            .filter(|&(links, head)| !visited.insert_state(head, links))
            .map(|(links, head)| self.compute_slot(head, links))
            .collect()
    }
}

/// The finalizer of SplitMix64, without its last step, which changes only the low bits.
fn mix_bits(key: u64) -> u64 {
    let key = (key ^ key >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (key ^ key >> 27).wrapping_mul(0x94d0_49bb_1331_11eb)
}

/// The visited states of one search.
pub struct VisitedSet<'a> {
    slot_function: SlotFunction,
    /// If present, this replaces `bitset`.
    stamp_table: Option<&'a mut StampTable>,
    bitset: Vec<u64>,
    /// The indices of the non-zero words of `bitset`, which `drop` clears.
    dirty_word_indices: Vec<usize>,
}

impl<'a> VisitedSet<'a> {
    /// Creates a set that is backed by `stamp_table`, or an empty set if that is `None`.
    pub fn new(
        slot_function: SlotFunction,
        stamp_table: Option<&'a mut StampTable>,
    ) -> VisitedSet<'a> {
        let mut bitset = CACHED_BITSET.take();
        if bitset.is_empty() {
            bitset = vec![0; SLOT_COUNT / WORD_BITS];
        }
        VisitedSet {
            slot_function,
            stamp_table,
            bitset,
            dirty_word_indices: Vec::with_capacity(256),
        }
    }

    /// Marks the state given by `head` and `links` as visited, and returns whether it was new.
    #[inline]
    pub fn insert_state(&mut self, head: Cell, links: Links) -> bool {
        if let Some(StampTable { current_stamp, stamps }) = &mut self.stamp_table {
            let stamps_by_head = stamps.entry(links).or_insert_with(|| Box::new([0; _]));
            let previous_stamp = mem::replace(&mut stamps_by_head[head.index()], *current_stamp);
            return previous_stamp != *current_stamp;
        }
        let slot = self.slot_function.compute_slot(head, links);
        let word_index = slot / WORD_BITS;
        let mask = 1 << (slot % WORD_BITS);
        let word = &mut self.bitset[word_index];
        if *word == 0 {
            self.dirty_word_indices.push(word_index);
        }
        let is_new = *word & mask == 0;
        *word |= mask;
        is_new
    }
}

impl Drop for VisitedSet<'_> {
    fn drop(&mut self) {
        for &word_index in &self.dirty_word_indices {
            self.bitset[word_index] = 0;
        }
        CACHED_BITSET.set(mem::take(&mut self.bitset));
    }
}

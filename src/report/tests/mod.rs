mod clues;
mod snapshots;

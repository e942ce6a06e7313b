//! Tests of how input files and shards are divided into batches.

use std::collections::BTreeSet;
use std::fs;

use itertools::Itertools;

use super::helpers::create_scatter_plan;
use crate::fuzz::Shard;
use crate::fuzz::batch::{BatchSource, create_generated_batches};
use crate::fuzz::stored::create_input_batches;
use crate::judge::LimitScope;
use crate::testdata::find_inputs;
use crate::util::cancellation::CancellationToken;

#[test]
fn long_file_is_split_into_sequences_and_only_a_short_one_has_file_scope() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("a.in");
    // Returns the case count and scope of each batch of a file with `case_count` cases.
    let split_file = |case_count: usize| {
        fs::write(&path, "1 2 2 1 1 1 2 0\n".repeat(case_count)).unwrap();
        let inputs = find_inputs(&path, &mut Default::default(), &|_| {}).unwrap();
        create_input_batches(&path, inputs)
            .map(|batch| {
                let batch = batch.unwrap();
                let cases = batch.source.load_cases(CancellationToken::NEVER).unwrap();
                (cases.len(), batch.scope)
            })
            .collect_vec()
    };
    assert_eq!(split_file(4096), [(4096, LimitScope::File)]);
    assert_eq!(split_file(4097), [(4096, LimitScope::Sequence), (1, LimitScope::Sequence)]);
    assert_eq!(split_file(8192), [(4096, LimitScope::Sequence); 2]);
}

#[test]
fn shards_partition_the_case_indices() {
    let plan = create_scatter_plan();
    let mut all_indices = BTreeSet::new();
    for shard_index in 0..3 {
        let shard = Shard { index: shard_index, count: 3 };
        let mut case_count = 0;
        for batch in create_generated_batches(&plan, 5000, shard) {
            let BatchSource::Generated(_, indices) = batch.unwrap().source else {
                panic!("expected a batch of generated cases")
            };
            for index in indices {
                assert!(all_indices.insert(index), "index {index} is assigned twice");
                case_count += 1;
            }
        }
        assert_eq!(case_count, shard.count_assigned_cases(5000));
    }
    assert!(all_indices.into_iter().eq(0..5000));
}

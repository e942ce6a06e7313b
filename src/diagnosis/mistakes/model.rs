//! Describes an incorrect solver as a set of faults.

use itertools::Itertools;

use super::fault::Fault;
use crate::puzzle::case::Move;

/// The parameters of a simulated solver. The default has no faults.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FaultModel {
    pub faults: Vec<Fault>,
    /// The order in which moves are tried. It varies between solvers, and determines which states
    /// a fault prunes.
    pub move_order: [Move; 4],
}

impl Default for FaultModel {
    fn default() -> FaultModel {
        FaultModel { faults: Vec::new(), move_order: Move::ALL }
    }
}

impl FaultModel {
    /// Returns this model with `fault` appended, and without the faults that conflict with it.
    pub fn with_fault(&self, fault: Fault) -> FaultModel {
        let compatible = self.faults.iter().copied().filter(|other| !other.conflicts_with(fault));
        FaultModel { faults: compatible.chain([fault]).collect(), move_order: self.move_order }
    }

    pub fn without_fault(&self, fault: Fault) -> FaultModel {
        let faults = self.faults.iter().copied().filter(|&other| other != fault).collect();
        FaultModel { faults, move_order: self.move_order }
    }

    pub fn with_only_fault(&self, fault: Fault) -> FaultModel {
        FaultModel { faults: vec![fault], move_order: self.move_order }
    }

    /// Iterates over this model under each of the 24 move orders. The iterator is empty if no fault
    /// depends on the move order.
    pub fn permute_move_order(&self) -> impl Iterator<Item = FaultModel> + use<> {
        let depends_on_order = self.faults.iter().any(|fault| fault.depends_on_move_order());
        let faults = self.faults.clone();
        let permutations = Move::ALL.into_iter().permutations(4);
        permutations.filter(move |_| depends_on_order).map(move |permutation| FaultModel {
            faults: faults.clone(),
            move_order: std::array::from_fn(|index| permutation[index]),
        })
    }
}

//! Where a fast loop stands in its list of entries.

/// Steps are not counted one by one. They follow from how far the index has moved, so only a jump
/// has any counting to do.
pub struct Cursor {
    /// The entry that is to run next.
    pub index: usize,
    /// The steps taken so far are always `offset + index`.
    offset: u64,
    budget: u64,
}

impl Cursor {
    #[inline(always)]
    pub fn new(index: usize, budget: u64) -> Cursor {
        Cursor {
            index,
            offset: (index as u64).wrapping_neg(),
            budget,
        }
    }

    #[inline(always)]
    pub fn steps(&self) -> u64 {
        self.offset.wrapping_add(self.index as u64)
    }

    #[inline(always)]
    pub fn has_budget(&self) -> bool {
        self.steps() < self.budget
    }

    /// Goes to another entry. `steps` is the number of instructions that the jump itself takes.
    #[inline(always)]
    pub fn jump(&mut self, steps: u64, target: usize) {
        self.offset = (self.steps() + steps).wrapping_sub(target as u64);
        self.index = target;
    }
}

//! The limits that every importer holds a profile to.

use super::wording::grouped;
use crate::error::{Result, fail};
use crate::limits;

pub fn check_total(total: u64) -> Result<()> {
    if total > limits::TOTAL_WEIGHT {
        fail!(
            Limit,
            "The weights add up to more than 2^62, which is the limit. The file may be damaged."
        );
    }
    Ok(())
}

#[inline(always)]
pub fn check_depth(depth: usize) -> Result<()> {
    if depth > limits::STACK_DEPTH {
        let limit = grouped(limits::STACK_DEPTH);
        fail!(Limit, "A stack is more than {limit} frames deep, which is the limit.");
    }
    Ok(())
}

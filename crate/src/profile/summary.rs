/// A profile that has been summed by name already, and so has no stacks. Times are nanoseconds.
pub struct Summary {
    pub total: i64,
    pub rows: Vec<SummaryRow>,
}

pub struct SummaryRow {
    pub name: String,
    pub self_time: i64,
    /// With all that it called. Where a name is nested in itself, each level counts.
    pub nested_total: i64,
    pub blocked: i64,
    pub incremental_load: i64,
    pub incremental_hashing: i64,
    pub count: i64,
    pub cache_hits: i64,
    pub cache_misses: i64,
}

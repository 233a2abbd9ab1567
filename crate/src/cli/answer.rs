//! What a profile leaves behind when it is dropped.

use crate::error::Result;
use crate::inputs::{Grouping, Query, Sides};
use crate::query::{Aggregate, KeySums, KeyWeights, LoadedProfile};
use crate::report::{Answers, choose_keys};

pub type NameTest<'a> = &'a (dyn Fn(&str) -> bool + Sync);

pub enum Answer {
    Whole(Box<Aggregate>),
    /// Which of its keys are listed depends on the other profiles.
    ByKey(Box<KeySums>, KeyWeights),
}

impl Answer {
    pub fn of(
        profile: &mut LoadedProfile,
        query: &Query,
        is_shown: Option<NameTest>,
    ) -> Result<Self> {
        if query.grouping != Grouping::Key || query.key_limit.is_none() {
            return Ok(Self::Whole(Box::new(profile.answer(query)?)));
        }
        let sums = profile.key_sums(query)?;
        let weights = sums.weights(is_shown.map(|test| test as &dyn Fn(&str) -> bool));
        Ok(Self::ByKey(Box::new(sums), weights))
    }

    /// `answers` are those of the sides' members, in their order.
    pub fn finish(query: &Query, sides: &Sides, answers: Vec<Self>) -> Result<Answers> {
        let (mut base, mut sums, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        for answer in answers {
            match answer {
                Self::Whole(aggregate) => base.push(*aggregate),
                Self::ByKey(own_sums, own_weights) => {
                    sums.push(own_sums);
                    weights.push(own_weights);
                }
            }
        }
        if !sums.is_empty() {
            let chosen = choose_keys(query, sides, &weights)?;
            base = sums
                .into_iter()
                .map(|sums| sums.answer(Some(&chosen), None))
                .collect::<Result<_>>()?;
        }
        let change = base.split_off(base.len() - sides.change.members().count());
        Ok([base, change])
    }
}

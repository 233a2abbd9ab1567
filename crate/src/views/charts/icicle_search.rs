//! Finds the bars that a search or a selection names, without laying out the whole chart.

use super::icicle::{ChartKind, Icicle, MatchedBars};
use super::inverted::add;
use crate::error::Result;
use crate::profile::{Id, NameId, NodeId, TreeBuilder, grouped};

impl Icicle {
    fn find_all(&self, is_wanted: impl Fn(NameId) -> bool) -> MatchedBars {
        let stacks = &self.stacks;
        if self.kind != ChartKind::Inverted {
            let mut nodes = stacks.outermost(is_wanted);
            nodes.sort_by_cached_key(|&node| !(stacks.totals(node)[2] as u64));
            return MatchedBars { nodes, inverted: None };
        }
        // Stacks share a bar if they are alike from their innermost match to their leaf.
        let (mut endings, mut widths) = (TreeBuilder::default(), vec![0i64]);
        let mut ending_of = vec![NodeId::NONE; stacks.tree().size()];
        for (node, parent, name) in stacks.tree().iter() {
            let above = if is_wanted(name) { NodeId::ROOT } else { ending_of[parent.index()] };
            if !above.is_none() {
                let ending = endings.child(above, name);
                widths.resize(endings.tree().size(), 0);
                widths[ending.index()] =
                    widths[ending.index()].saturating_add(stacks.self_weights(node)[2]);
                ending_of[node.index()] = ending;
            }
        }
        let mut nodes: Vec<_> =
            (0..widths.len()).filter(|&at| widths[at] > 0).map(NodeId::at).collect();
        nodes.sort_by_cached_key(|node| !(widths[node.index()] as u64));
        MatchedBars { nodes, inverted: Some(endings.finish()) }
    }

    fn bar_of(&mut self, matched: &MatchedBars, rank: usize) -> Option<usize> {
        let stacks = self.stacks.clone();
        let tree = matched.inverted.as_ref().unwrap_or(stacks.tree());
        let names = tree.ancestry(*matched.nodes.get(rank)?).map(|node| tree.label(node));
        let mut path: Vec<&str> = names.map(|name| &stacks.report.names[name]).collect();
        if matched.inverted.is_none() {
            path.reverse();
        }
        Some(self.find(&path))
    }

    /// The bar at a place if it has that name, and else the widest that has.
    pub fn named(&mut self, name: &str, place: Option<(f64, usize)>) -> Option<usize> {
        let wanted = self.report().names.find(name).filter(|_| !name.is_empty());
        let there = place.and_then(|(position, row)| self.hit(position, row));
        there.filter(|&bar| self.bars[bar].name == wanted.unwrap_or(NameId::NONE)).or_else(|| {
            let wanted = wanted?;
            self.bar_of(&self.find_all(|name| name == wanted), 0)
        })
    }

    pub(super) fn set_search(&mut self, search: &str) -> Result<()> {
        if self.matches.update(search, &self.stacks.report.names)? {
            self.matched_bars = None;
        }
        Ok(())
    }

    fn with_matched<T>(
        &mut self,
        search: &str,
        using: impl FnOnce(&mut Self, &MatchedBars) -> T,
    ) -> Result<T> {
        self.set_search(search)?;
        let known = self.matched_bars.take();
        let matched = known.unwrap_or_else(|| self.find_all(|name| self.matches.has(name)));
        let result = using(self, &matched);
        self.matched_bars = Some(matched);
        Ok(result)
    }

    /// The bar of the `rank`th widest match, counted round.
    pub fn match_at(&mut self, search: &str, rank: i32) -> Result<Option<usize>> {
        self.with_matched(search, |icicle, matched| {
            icicle.bar_of(matched, rank.checked_rem_euclid(matched.nodes.len() as i32)? as usize)
        })
    }

    /// How much of the profile is in or under a match, and which of them `rank` is.
    pub fn matched(&mut self, search: &str, rank: Option<i32>) -> Result<String> {
        let count = self.with_matched(search, |_, matched| matched.nodes.len())?;
        let which = match (count, rank) {
            (0, _) => return Ok("No match".to_owned()),
            (_, Some(rank)) => {
                format!("{} of {}", grouped(rank.rem_euclid(count as i32) + 1), grouped(count))
            }
            (1, None) => "1 match".to_owned(),
            (_, None) => format!("{} matches", grouped(count)),
        };
        let nodes = self.stacks.outermost(|name| self.matches.has(name));
        let weights = nodes.into_iter().map(|node| self.stacks.totals(node)).fold([0; 3], add);
        Ok(format!("{which}  ·  Matched: {}", self.amount(self.stacks.scaled(weights))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;
    use std::rc::Rc;

    fn chart(inverted: bool) -> Icicle {
        let stacks = "main;a;x 20\nmain;b;x 30\nmain;b 47\nmain;c;b;x 3\n";
        Icicle::of(Rc::new(report(&mut load(stacks), &with_stacks(""))), inverted)
    }

    fn paths(mut icicle: Icicle, search: &str, ranks: std::ops::Range<i32>) -> Vec<String> {
        let path = |rank| {
            let bar = icicle.match_at(search, rank).unwrap().unwrap();
            icicle.info(bar).path.join(";")
        };
        ranks.map(path).collect()
    }

    #[test]
    fn matches_come_widest_first_and_go_round() {
        assert_eq!(paths(chart(false), "x", -1..2), ["main;c;b;x", "main;b;x", "main;a;x"]);
        let matched = chart(false).matched("/^[bx]$/", Some(-2)).unwrap();
        assert_eq!(matched, "2 of 3  ·  Matched: 100 samples (100.00% of the total)");
    }

    #[test]
    fn inverted_matches_need_not_be_leaves() {
        assert_eq!(paths(chart(true), "/^[ab]$/", 0..4), ["b", "x;b", "x;a", "b"]);
    }

    #[test]
    fn a_name_is_found_at_its_place_or_else_where_it_is_widest() {
        let mut icicle = chart(false);
        let mut caller = |place| {
            let bar = icicle.named("x", place).unwrap();
            icicle.info(bar).path[1].clone()
        };
        assert_eq!([Some((0.8, 3)), Some((0.8, 2)), None].map(&mut caller), ["a", "b", "b"]);
    }
}

//! Turns the tree of locations into one of frames.

use super::messages::{Function, Location, tag};
use super::records::{Records, damaged};
use crate::error::{Result, fail};
use crate::limits;
use crate::profile::demangle::{Parameters, demangle, without_parameters};
use crate::profile::path::file_name;
use crate::profile::*;
use foldhash::HashMap;
use regex::{Regex, RegexBuilder};
use std::collections::hash_map::Entry;

/// A file may ask that frames such as an allocator's are cut off, with all that they call.
struct Pruning {
    drop: Option<Regex>,
    keep: Option<Regex>,
}

impl Pruning {
    fn new(records: &Records, notices: &mut Vec<Notice>) -> Result<Self> {
        let mut regex = |tag: u64| -> Result<Option<Regex>> {
            let pattern =
                Some(records.string(records.numbers[tag as usize])?).filter(|it| !it.is_empty());
            let regex = pattern.map(|it| {
                RegexBuilder::new(&format!("^(?:{it})$")).size_limit(limits::REGEX_BYTES).build()
            });
            let text = "The file's pattern of frames to leave out or to keep cannot be read, and is not applied.";
            Ok(regex.and_then(|it| it.map_err(|_| notices.push(Notice::remark(text))).ok()))
        };
        Ok(Self { drop: regex(tag::DROP_FRAMES)?, keep: regex(tag::KEEP_FRAMES)? })
    }

    fn drops(&self, name: &str) -> bool {
        let matches = |regex: &Option<Regex>| {
            regex.as_ref().is_some_and(|it| it.is_match(without_parameters(name)))
        };
        matches(&self.drop) && !matches(&self.keep)
    }
}

struct Namer<'a> {
    records: &'a Records,
    pruning: Pruning,
    frames: Frames,
    /// By id: its frame, and whether it is to be cut off.
    functions: HashMap<u64, (Frame, bool)>,
    /// By position in the string table. Many functions may have one long string.
    names: HashMap<(u64, bool), (NameId, bool)>,
    /// By mapping: its name, and that of its code that has none.
    modules: HashMap<u64, (NameId, NameId)>,
}

impl Namer<'_> {
    fn name(&mut self, position: u64, is_function: bool) -> Result<(NameId, bool)> {
        if let Some(&known) = self.names.get(&(position, is_function)) {
            return Ok(known);
        }
        let text = self.records.string(position)?;
        let demangled = is_function.then(|| demangle(text, Parameters::Omit)).flatten();
        let text = demangled.as_deref().unwrap_or(text);
        let named = (self.frames.optional_name(text), is_function && self.pruning.drops(text));
        self.names.insert((position, is_function), named);
        Ok(named)
    }

    fn function(&mut self, id: u64) -> Result<(Frame, bool)> {
        if let Some(&known) = self.functions.get(&id) {
            return Ok(known);
        }
        let &Function { name, symbol, file, line, .. } =
            self.records.functions.get(&id).ok_or_else(damaged)?;
        let (name, is_dropped) = self.name(if name == 0 { symbol } else { name }, true)?;
        let (file, line) = (self.name(file, false)?.0, line.try_into().unwrap_or(0));
        let function = (Frame { file, line, ..Frame::new(name, FrameKind::Plain) }, is_dropped);
        self.functions.insert(id, function);
        Ok(function)
    }

    /// Callers first.
    fn location(&mut self, location: &Location) -> Result<Vec<(FrameId, bool)>> {
        let ((module, unknown), mut all) = (self.module(location.mapping)?, Vec::new());
        for line in location.lines.iter().rev().filter(|line| line.function != 0) {
            let (function, is_dropped) = self.function(line.function)?;
            let kind = if all.is_empty() { FrameKind::Plain } else { FrameKind::Inlined };
            let name = if function.name.is_none() { unknown } else { function.name };
            let current_line = line.line.try_into().unwrap_or(0);
            all.push((
                self.frames.intern(Frame { name, kind, module, current_line, ..function }),
                is_dropped,
            ));
        }
        if all.is_empty() {
            all.push((
                self.frames.intern(Frame { module, ..Frame::new(unknown, FrameKind::Plain) }),
                false,
            ));
        }
        Ok(all)
    }

    fn module(&mut self, mapping: u64) -> Result<(NameId, NameId)> {
        if let Some(&known) = self.modules.get(&mapping) {
            return Ok(known);
        }
        let path = self
            .records
            .mappings
            .get(&mapping)
            .map_or(Ok(""), |it| self.records.string(it.file))?;
        let name = leading(file_name(path), 255);
        let unknown = self.frames.names.intern(&Frames::unknown_name(name));
        Ok(*self.modules.entry(mapping).or_insert((self.frames.optional_name(name), unknown)))
    }
}

#[derive(Clone, Copy)]
struct Placed {
    node: NodeId,
    depth: usize,
    /// What is to be cut off stays while nothing else is on the stack.
    has_kept_frame: bool,
    is_cut_off: bool,
}

/// Also returns the new node of each node of locations.
pub fn stacks(records: &Records, notices: &mut Vec<Notice>) -> Result<(Stacks, Vec<NodeId>)> {
    let (frames, functions, names, modules) = Default::default();
    let mut namer = Namer {
        records,
        pruning: Pruning::new(records, notices)?,
        frames,
        functions,
        names,
        modules,
    };
    let mut locations = HashMap::<NameId, Vec<_>>::default();
    let mut placed =
        vec![Placed { node: NodeId::ROOT, depth: 0, has_kept_frame: false, is_cut_off: false }];
    let mut tree = TreeBuilder::default();
    for (_, parent, id) in records.tree.tree().iter() {
        let frames = match locations.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(namer.location(records.locations.get(&id).ok_or_else(damaged)?)?)
            }
        };
        let mut at = placed[parent.index()];
        for &(frame, is_dropped) in &*frames {
            at.is_cut_off |= is_dropped && at.has_kept_frame;
            if at.is_cut_off {
                break;
            }
            (at.node, at.depth) = (tree.child(at.node, frame), at.depth + 1);
            at.has_kept_frame |= !is_dropped;
        }
        check_depth(at.depth)?;
        if tree.tree().size()
            > limits::INLINED_RATIO.saturating_mul(placed.len()).saturating_add(limits::STACK_DEPTH)
        {
            fail!(
                Limit,
                "The locations of this pprof profile have more than {} inlined frames each, which is the limit.",
                limits::INLINED_RATIO
            );
        }
        placed.push(at);
    }
    let mut nodes = Vec::from_iter(placed.into_iter().map(|it| it.node));
    if records.samples.iter().any(|sample| sample.0 == NodeId::ROOT) {
        nodes[0] = tree.child(NodeId::ROOT, namer.frames.unknown());
    }
    Ok((Stacks { frames: namer.frames, tree: tree.finish() }, nodes))
}

use super::home::without_home;
use super::ids::{FrameId, Id, NameId, NodeId};
use super::names::Names;
use super::tree::Tree;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use std::{borrow::Cow, rc::Rc};

/// The row for a thread's time outside any span.
pub const BETWEEN_EVENTS: &str = "(between events)";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FrameKind {
    #[default]
    Plain,
    Query,
    Activity,
    LlvmPass,
    /// Waiting for another thread's query.
    Blocked,
    IncrementalLoad,
    IncrementalHashing,
    /// The thread's name, at the root of a sampled stack.
    Thread,
    Kernel,
    Jit,
    Inlined,
    /// [`BETWEEN_EVENTS`].
    Gap,
}

impl FrameKind {
    pub const COUNT: usize = Self::Gap as usize + 1;

    /// The kind of a measureme event, which `crox` also writes as a category.
    pub fn of_event(kind: &str) -> Self {
        use measureme::rustc::*;
        match kind {
            QUERY_EVENT_KIND => Self::Query,
            GENERIC_ACTIVITY_EVENT_KIND => Self::Activity,
            QUERY_BLOCKED_EVENT_KIND => Self::Blocked,
            INCREMENTAL_LOAD_RESULT_EVENT_KIND => Self::IncrementalLoad,
            INCREMENTAL_RESULT_HASHING_EVENT_KIND => Self::IncrementalHashing,
            "LLVM Pass" => Self::LlvmPass,
            _ => Self::Plain,
        }
    }

    /// The inverse of [`Self::of_event`].
    pub fn event(self) -> Option<&'static str> {
        use measureme::rustc::*;
        let known = [
            QUERY_EVENT_KIND,
            GENERIC_ACTIVITY_EVENT_KIND,
            QUERY_BLOCKED_EVENT_KIND,
            INCREMENTAL_LOAD_RESULT_EVENT_KIND,
            INCREMENTAL_RESULT_HASHING_EVENT_KIND,
            "LLVM Pass",
        ];
        known.into_iter().find(|event| Self::of_event(event) == self)
    }

    /// Whether a span of this kind counts as a call of its name.
    pub fn is_call(self) -> bool {
        !matches!(
            self,
            Self::Blocked | Self::IncrementalLoad | Self::IncrementalHashing | Self::Gap
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    pub name: NameId,
    pub kind: FrameKind,
    /// The program or library that holds the code, if known.
    pub module: NameId,
    /// The source file, if known.
    pub file: NameId,
    /// Where the function is defined. 0 if unknown.
    pub line: u32,
    /// The line that was running. 0 if unknown.
    pub current_line: u32,
}

impl Frame {
    pub fn new(name: NameId, kind: FrameKind) -> Self {
        Self { name, kind, module: NameId::NONE, file: NameId::NONE, line: 0, current_line: 0 }
    }
}

#[derive(Clone, Default)]
pub struct Frames {
    pub names: Names,
    list: Vec<Frame>,
    index: HashMap<Frame, FrameId>,
}

impl Frames {
    pub fn named(&mut self, name: &str, kind: FrameKind) -> FrameId {
        let name = self.names.intern(name);
        self.of_name(name, kind)
    }

    pub fn of_name(&mut self, name: NameId, kind: FrameKind) -> FrameId {
        self.intern(Frame::new(name, kind))
    }

    pub fn intern(&mut self, frame: Frame) -> FrameId {
        *self.index.entry(frame).or_insert_with(|| {
            self.list.push(frame);
            FrameId::at(self.list.len() - 1)
        })
    }

    /// Adds a frame under the next id, even if it equals an earlier one.
    pub fn push(&mut self, frame: Frame) {
        self.index.entry(frame).or_insert(FrameId::at(self.list.len()));
        self.list.push(frame);
    }

    /// Changes a frame in place, and so on every stack that has it.
    pub fn replace(&mut self, id: FrameId, frame: Frame) {
        self.index.remove(&std::mem::replace(&mut self.list[id.index()], frame));
        self.index.entry(frame).or_insert(id);
    }

    pub fn all(&self) -> &[Frame] {
        &self.list
    }

    /// `file:line` where that is known, and else the module.
    pub fn place(&self, frame: &Frame) -> String {
        match &self.names[frame.file] {
            "" => self.names[frame.module].to_owned(),
            file if frame.line == 0 => file.to_owned(),
            file => format!("{file}:{}", frame.line),
        }
    }

    pub fn has_files(&self) -> bool {
        self.list.iter().any(|frame| !frame.file.is_none())
    }

    pub fn has_current_lines(&self) -> bool {
        self.list.iter().any(|frame| frame.current_line != 0)
    }

    /// An empty text is none.
    pub fn optional_name(&mut self, text: &str) -> NameId {
        if text.is_empty() { NameId::NONE } else { self.names.intern(text) }
    }

    /// For a frame whose name may be empty.
    pub fn required_name(&mut self, text: &str) -> NameId {
        self.names.intern(if text.is_empty() { "(unnamed)" } else { text })
    }

    /// For code that has no name, in a module if that is known.
    pub fn unknown_name(module: &str) -> String {
        match module {
            "" => "[unknown]".to_owned(),
            _ if module.starts_with('[') => module.to_owned(),
            _ => format!("[{module}]"),
        }
    }

    /// For a sample that has no stack.
    pub fn unknown(&mut self) -> FrameId {
        self.named(&Self::unknown_name(""), FrameKind::Plain)
    }

    pub fn name(&self, id: FrameId) -> &str {
        &self.names[self[id].name]
    }
}

impl std::ops::Index<FrameId> for Frames {
    type Output = Frame;

    #[inline]
    fn index(&self, id: FrameId) -> &Frame {
        &self.list[id.index()]
    }
}

/// Every distinct stack of a profile.
#[derive(Clone, Default)]
pub struct Stacks {
    pub frames: Frames,
    pub tree: Tree<FrameId>,
}

impl Stacks {
    #[inline]
    pub fn frame(&self, node: NodeId) -> &Frame {
        &self.frames[self.tree.label(node)]
    }

    pub fn name(&self, node: NodeId) -> &str {
        self.frames.name(self.tree.label(node))
    }

    /// The same stacks, with `~` for the home folders in their names.
    pub fn without_homes(mut stacks: Rc<Self>) -> Rc<Self> {
        for id in (0..stacks.frames.list.len()).map(FrameId::at) {
            if let Cow::Owned(name) = without_home(stacks.frames.name(id)) {
                let frames = &mut Rc::make_mut(&mut stacks).frames;
                let name = frames.names.intern(&name);
                frames.replace(id, Frame { name, ..frames[id] });
            }
        }
        stacks
    }

    /// The node that takes a traced thread's time outside any span.
    pub fn gap(&self) -> Option<NodeId> {
        let mut nodes = self.tree.iter().rev();
        nodes.find(|&(_, _, frame)| self.frames[frame].kind == FrameKind::Gap).map(|node| node.0)
    }
}

//! The nodes that V8's samples name.

use crate::import::json::Text;
use crate::profile::path::{file_name, of_url};
use crate::profile::{Frame, FrameId, FrameKind, Frames, Id, LinkedFrames};
use foldhash::HashMap;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    id: u32,
    call_frame: CallFrame,
    /// A file has the children, and a trace the parent.
    #[serde(default)]
    children: Vec<u32>,
    parent: Option<u32>,
    #[serde(default)]
    position_ticks: Vec<LineTicks>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CallFrame {
    function_name: Text,
    url: Text,
    /// From 0.
    line_number: Option<i32>,
}

/// How many of a node's samples were at one line.
#[derive(Clone, Copy, Deserialize)]
pub struct LineTicks {
    pub line: i32,
    pub ticks: u32,
}

/// V8 lists the last two at the root, whatever was running.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Activity {
    #[default]
    Script,
    Idle,
    Collecting,
    Program,
}

#[derive(Default)]
pub struct Facts {
    pub activity: Activity,
    pub lines: Vec<LineTicks>,
}

#[derive(Default)]
pub struct CallTree {
    /// By id.
    positions: HashMap<u32, u32>,
    /// By position.
    pub facts: Vec<Facts>,
    pub links: LinkedFrames,
}

impl CallFrame {
    fn frame(&self, frames: &mut Frames) -> FrameId {
        let path = &*of_url(&self.url.0);
        let line = self.line_number.map_or(0, |line| line.saturating_add(1).max(0) as u32);
        let name = match (&*self.function_name.0, path) {
            ("(root)", "") => return FrameId::NONE,
            ("", "") => frames.names.intern("(anonymous)"),
            ("", path) => frames.names.intern(&format!("(anonymous {}:{line})", file_name(path))),
            (name, _) => frames.names.intern(name),
        };
        let file = frames.optional_name(path);
        frames.intern(Frame { file, line, ..Frame::new(name, FrameKind::Plain) })
    }
}

impl CallTree {
    pub fn is_empty(&self) -> bool {
        self.facts.is_empty()
    }

    #[inline]
    pub fn position(&mut self, id: u32) -> u32 {
        *self.positions.entry(id).or_insert_with(|| {
            self.facts.push(Facts::default());
            self.facts.len() as u32 - 1
        })
    }

    pub fn add(&mut self, node: Node, frames: &mut Frames) {
        let position = self.position(node.id);
        self.links.set_frame(position, node.call_frame.frame(frames));
        let calls = node.children.iter().map(|&child| (child, node.id));
        for (callee, caller) in calls.chain(node.parent.map(|parent| (node.id, parent))) {
            let (callee, caller) = (self.position(callee), self.position(caller));
            self.links.set_caller(callee, caller);
        }
        let activity = match &*node.call_frame.function_name.0 {
            "(idle)" => Activity::Idle,
            "(garbage collector)" => Activity::Collecting,
            "(program)" => Activity::Program,
            _ => Activity::Script,
        };
        self.facts[position as usize] = Facts { activity, lines: node.position_ticks };
    }
}

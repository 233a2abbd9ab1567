//! Stacks, frames, functions and strings. Each thread has its own up to version 55. The strings are shared from
//! 56 on, and the rest from 60 on.

use super::addresses::Library;
use crate::error::{Result, fail};
use crate::import::json::{Json, Text};
use crate::profile::demangle::{Parameters, readable};
use crate::profile::*;

/// For null, and for -1.
const ABSENT: u32 = LinkedFrames::NO_CALLER;

/// From version 71 on, these say which of a frame's columns hold something, and from 75 on, of a function's.
const FRAME_IS_INLINED: u32 = 1;
const FRAME_HAS_LIBRARY: u32 = 2;
const FUNCTION_HAS_SOURCE: u32 = 8;

pub fn positions(json: &mut Json) -> Vec<u32> {
    let mut all = Vec::new();
    json.numbers(|it| all.push(if it >= 0.0 { it as u32 } else { ABSENT }));
    all
}

#[derive(Default)]
struct Positions(Vec<u32>);

impl Positions {
    fn get(&self, row: u32) -> Option<u32> {
        self.0.get(row as usize).copied().filter(|&it| it != ABSENT)
    }

    /// Where there are no flags, a column says by itself whether it holds something.
    fn allows(&self, row: u32, flag: u32) -> bool {
        self.get(row).is_none_or(|flags| flags & flag != 0)
    }
}

#[derive(Default)]
pub struct Tables {
    strings: Vec<Text>,
    stack_frame: Positions,
    stack_prefix: Positions,
    /// How many rows back the prefix is, from version 66 on.
    stack_prefix_offset: Positions,
    frame_function: Positions,
    frame_line: Positions,
    frame_inline_depth: Positions,
    frame_library: Positions,
    frame_flags: Positions,
    function_name: Positions,
    function_resource: Positions,
    function_file: Positions,
    function_source: Positions,
    function_line: Positions,
    function_flags: Positions,
    resource_library: Positions,
    source_file: Positions,
}

impl Tables {
    fn column(&mut self, table: &str, column: &str) -> Option<&mut Positions> {
        Some(match (table, column) {
            ("stackTable", "frame") => &mut self.stack_frame,
            ("stackTable", "prefix") => &mut self.stack_prefix,
            ("stackTable", "prefixOffset") => &mut self.stack_prefix_offset,
            ("frameTable", "func") => &mut self.frame_function,
            ("frameTable", "line") => &mut self.frame_line,
            ("frameTable", "inlineDepth") => &mut self.frame_inline_depth,
            ("frameTable", "lib") => &mut self.frame_library,
            ("frameTable", "flags") => &mut self.frame_flags,
            ("funcTable", "name") => &mut self.function_name,
            ("funcTable", "resource") => &mut self.function_resource,
            ("funcTable", "fileName") => &mut self.function_file,
            ("funcTable", "source") => &mut self.function_source,
            ("funcTable", "lineNumber") => &mut self.function_line,
            ("funcTable", "flags") => &mut self.function_flags,
            ("resourceTable", "lib") => &mut self.resource_library,
            ("sources", "filename") => &mut self.source_file,
            _ => return None,
        })
    }

    pub fn member(&mut self, json: &mut Json, table: &str) {
        match table {
            "stringArray" => self.strings = json.list(),
            _ => json.members(|json, name| {
                if let Some(column) = self.column(table, name) {
                    column.0 = positions(json);
                }
            }),
        }
    }

    pub fn has_stacks(&self) -> bool {
        !self.stack_frame.0.is_empty()
    }

    fn frame(
        &self,
        row: u32,
        shared: &Self,
        libraries: &[Library],
        frames: &mut Frames,
    ) -> Option<FrameId> {
        let strings = if shared.strings.is_empty() { &self.strings } else { &shared.strings };
        let string = |position: Option<u32>| Some(strings.get(position? as usize)?.0.as_str());
        let function = self.frame_function.get(row)?;
        let library = match self.frame_library.0.is_empty() {
            true => {
                self.function_resource.get(function).and_then(|it| self.resource_library.get(it))
            }
            false => self
                .frame_library
                .get(row)
                .filter(|_| self.frame_flags.allows(row, FRAME_HAS_LIBRARY)),
        };
        let library = library.and_then(|it| libraries.get(it as usize)).map_or("", |it| &it.name.0);
        let source = self
            .function_source
            .get(function)
            .filter(|_| self.function_flags.allows(function, FUNCTION_HAS_SOURCE));
        let file =
            string(self.function_file.get(function).or_else(|| shared.source_file.get(source?)));
        let name = match string(self.function_name.get(function))? {
            // The same address is other code in each library.
            address if address.starts_with("0x") && !library.is_empty() => {
                format!("{library}+{address}")
            }
            name => readable(name, Parameters::Omit),
        };
        let is_inlined = self.frame_inline_depth.get(row) > Some(0)
            || self.frame_flags.get(row).is_some_and(|flags| flags & FRAME_IS_INLINED != 0);
        let frame = Frame {
            name: frames.required_name(&name),
            kind: match library {
                _ if is_inlined => FrameKind::Inlined,
                "[kernel.kallsyms]" => FrameKind::Kernel,
                _ => FrameKind::Plain,
            },
            module: frames.optional_name(library),
            file: frames.optional_name(&path::of_url(file.unwrap_or_default())),
            line: self.function_line.get(function).unwrap_or(0),
            current_line: self.frame_line.get(row).unwrap_or(0),
        };
        Some(frames.intern(frame))
    }

    pub fn links(
        &self,
        shared: &Self,
        libraries: &[Library],
        frames: &mut Frames,
    ) -> Result<LinkedFrames> {
        let (mut links, mut known) =
            (LinkedFrames::default(), vec![None; self.frame_function.0.len()]);
        let callers = self.stack_prefix.0.len().max(self.stack_prefix_offset.0.len());
        for (stack, &row) in (0..).zip(&self.stack_frame.0) {
            let frame = known.get_mut(row as usize).and_then(|known| {
                *known = known.or_else(|| self.frame(row, shared, libraries, frames));
                *known
            });
            let Some(frame) = frame.filter(|_| (stack as usize) < callers) else {
                fail!(
                    Unreadable,
                    "This profile of the Firefox Profiler lacks the frames or names of its stacks."
                );
            };
            links.set_frame(stack, frame);
            let offset = self.stack_prefix_offset.get(stack).filter(|&it| it > 0);
            let caller = self.stack_prefix.get(stack).or_else(|| stack.checked_sub(offset?));
            links.set_caller(stack, caller.unwrap_or(ABSENT));
        }
        Ok(links)
    }
}

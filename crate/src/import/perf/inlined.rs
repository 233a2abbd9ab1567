//! Gives inlined frames their modules. perf prints `(inlined)` in place of one.

use crate::profile::{Frame, FrameKind, Id, NameId, Stacks};

/// perf also calls a function inlined if its debug name is not its symbol, as with most of glibc's.
const GLIBC_INTERNALS: [&str; 7] =
    ["__GI_", "__libc_", "_IO_", "__mem", "__str", "__pthread_", "___pthread_"];

/// Inlined code is in the module of its caller.
pub fn assign_modules(Stacks { frames, tree }: &mut Stacks) {
    if !frames.all().iter().any(|frame| frame.kind == FrameKind::Inlined) {
        return;
    }
    let is_libc = |&module: &NameId| {
        frames.names[module].starts_with("libc.so") || frames.names[module].starts_with("libc-")
    };
    let libc = frames.all().iter().map(|frame| frame.module).find(is_libc);
    tree.relabel(|caller, id| {
        let frame = frames[id];
        if frame.kind != FrameKind::Inlined || !frame.module.is_none() {
            return id;
        }
        let is_glibc = GLIBC_INTERNALS.iter().any(|start| frames.name(id).starts_with(start));
        let of_caller = if caller.is_none() { NameId::NONE } else { frames[caller].module };
        frames.intern(Frame { module: libc.filter(|_| is_glibc).unwrap_or(of_caller), ..frame })
    });
}

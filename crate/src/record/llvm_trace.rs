//! LLVM's trace of one optimized crate can have 600 MB. So it is cut down as soon as it is written, to the
//! spans that are joined to the self-profile.

use crate::compilers::FunctionTimes;
use crate::error::Result;
use crate::import::{Content, ImportOptions, Input};
use crate::inputs::importer;
use serde_json::json;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

pub const FLAG: &str = "-Zllvm-time-trace";
/// It lies beside the step's profile.
pub const FILE: &str = "llvm_timings.json";

fn write_trace(times: &FunctionTimes, out: &mut impl Write) -> io::Result<()> {
    let FunctionTimes { process, started_us, names, threads } = times;
    write!(out, r#"{{"beginningOfTime":{started_us},"traceEvents":["#)?;
    for (thread, spans) in threads.iter().enumerate() {
        for it in spans {
            let event = json!({
                "ph": "X", "pid": process, "tid": thread, "ts": it.start / 1000,
                "dur": (it.end - it.start) / 1000, "name": &names[it.label],
                "args": {"detail": &names[it.symbol]}
            });
            write!(out, "{event},")?;
        }
    }
    let name =
        json!({"ph": "M", "pid": process, "name": "process_name", "args": {"name": "rustc"}});
    write!(out, "{name}]}}")?;
    out.flush()
}

/// Moves a trace into the folder of its step, if there is one.
pub fn collect(trace: &Path, folder: &Path) -> Result<()> {
    let Ok(mut file) = File::open(trace) else { return Ok(()) };
    for entry in importer(ImportOptions::default()).read(FILE, Input::Pipe(&mut file)) {
        if let Content::Profile(profile) = entry.content
            && let Some(times) = FunctionTimes::of(&profile).filter(|it| !it.threads.is_empty())
        {
            write_trace(&times, &mut BufWriter::new(File::create(folder.join(FILE))?))?;
        }
    }
    Ok(fs::remove_file(trace)?)
}

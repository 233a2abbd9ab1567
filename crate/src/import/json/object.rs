//! A JSON object of which it is not known yet what it holds. The keys that tell may come last, so each
//! format takes the members that would be its own.

use super::walker::Json;
use crate::error::{Result, fail};
use crate::import::content::Content;
use crate::import::format::Context;
use crate::import::machine::Machine;
use crate::import::unsupported;
use crate::profile::{Notice, Profile};
use std::io::{self, Read};

pub const TITLE_REMARK: &str = "Skipped the text above the JSON.";

pub trait ObjectReader {
    /// Reads the value, if it is of use. The members of `shared` have keys such as `shared.frames`.
    fn member(&mut self, json: &mut Json, key: &str);

    /// Nothing if the object is not of this format.
    fn finish(self: Box<Self>, machine: &dyn Machine) -> Option<Result<Profile>>;
}

/// Reads the rest of a trace, which starts at this offset.
type ReadTrace = fn(&mut dyn Read, u64, Vec<Notice>) -> Result<Content>;

pub fn read_object(
    reader: &mut dyn Read,
    context: Context,
    mut readers: Vec<Box<dyn ObjectReader>>,
    read_trace: ReadTrace,
) -> Result<Content> {
    let title = &context.head.bytes[..context.head.json_start.unwrap_or(0)];
    io::copy(&mut reader.take(title.len() as u64), &mut io::sink())?;
    let mut notices =
        Vec::from_iter((!title.trim_ascii().is_empty()).then(|| Notice::remark(TITLE_REMARK)));
    let (mut json, mut advice) = (Json::new(reader, title.len() as u64), None);
    json.enter(b'{');
    while let Some(key) = json.key() {
        if ["traceEvents", "stackFrames", "beginningOfTime"].contains(&&*key)
            || key == "samples" && json.starts_list_of_objects()
        {
            let opening = format!("{{\"{key}\":");
            let offset = json.offset().saturating_sub(opening.len() as u64);
            return read_trace(&mut opening.as_bytes().chain(json.into_rest()), offset, notices);
        }
        advice = advice.or(unsupported::json_with_key(&key));
        match &*key {
            "shared" => {
                json.members(|json, key| offer(&mut readers, json, &format!("shared.{key}")))
            }
            key => json.offer(|json| offer(&mut readers, json, key)),
        }
    }
    let cut = json.finish()?;
    match readers.into_iter().find_map(|it| it.finish(context.machine)) {
        Some(Ok(mut profile)) => {
            notices.splice(..0, cut);
            profile.notices.splice(..0, notices);
            Ok(profile.into())
        }
        Some(Err(mut error)) => {
            cut.inspect(|cut| error.message = format!("{} {error}", cut.text));
            Err(error)
        }
        None => match advice {
            Some(advice) => fail!(Unsupported, "{advice}"),
            None => fail!(NotAProfile, "{}", unsupported::UNKNOWN),
        },
    }
}

fn offer(readers: &mut [Box<dyn ObjectReader>], json: &mut Json, key: &str) {
    let start = json.offset();
    for reader in readers {
        if json.offset() == start {
            reader.member(json, key);
        }
    }
}
